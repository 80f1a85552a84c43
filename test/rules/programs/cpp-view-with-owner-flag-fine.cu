struct Array {
  float *p;
  bool owns;
  Array(int n) : owns(true) { cudaMalloc(&p, n * sizeof(float)); }
  Array(const Array &o) : p(o.p), owns(false) {}
  ~Array() { if (owns) cudaFree(p); }
};
template <class T> struct Pool {
  T *p = nullptr;
  Pool() { cudaMalloc(&p, 128); }
  Pool(Pool<T> &&o);
  ~Pool() { cudaFree(p); }
};
struct NoCopy { NoCopy() = default; NoCopy(NoCopy &&) = default; };
__global__ void fill(Array a) { a.p[threadIdx.x] = 0; }
Array &pick(Array &a) { return a; }
template <class F> void twice(F &&f, const Array &a) { f(a); f(a); }
int main() {
  Array a(32);
  fill<<<1, 32>>>(a);
  twice([](const auto &x) { cudaMemset(x.p, 0, 128); }, pick(a));
  Pool<int> p;
  Pool<int> q = std::move(p);
}
