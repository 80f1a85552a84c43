struct Tensor {
  float *p;
  bool owns;
  explicit Tensor(int n) : owns(true) { cudaMalloc(&p, n * sizeof(float)); }
  explicit Tensor(float *other) : p(other), owns(false) {}
  ~Tensor() { if (owns) cudaFree(p); }
  Tensor view() const { return Tensor(p); }
};
int main() {
  Tensor a(10);
  { Tensor b = a.view(); }
  cudaMemset(a.p, 0, 40);
}
