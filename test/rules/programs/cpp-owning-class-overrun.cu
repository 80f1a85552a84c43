template <class T> struct Array {
  T *data;
  int size;
  Array(int n) : size{n} { cudaMalloc(&data, n * sizeof(T)); }
  ~Array() { cudaFree(data); }
};
template <class T> __global__ void fill(T *v, T value) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = value;  // expect: missing-bounds-check|out-of-bounds
}
constexpr int ceilDiv(int a, int b) { return (a + b - 1) / b; }
int main() {
  Array<double> a(1234);
  fill<<<ceilDiv(a.size, 128), 128>>>(a.data, 1.0);
}
