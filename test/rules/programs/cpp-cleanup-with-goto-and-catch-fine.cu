int run(int n) {
  float *a = nullptr, *b = nullptr;
  cudaError_t status = cudaMalloc(&a, n * sizeof(float));
  if (status != cudaSuccess) goto done;
  status = cudaMalloc(&b, n * sizeof(float));
  if (status != cudaSuccess) goto done;
  status = cudaMemcpy(a, b, n * sizeof(float), cudaMemcpyDeviceToDevice);
done:
  cudaFree(a);
  cudaFree(b);
  return status;
}
struct Base { virtual ~Base() {} virtual void close() {} };
struct Derived : Base {
  float *p;
  Derived() { cudaMalloc(&p, 400); }
  ~Derived() override { cudaFree(p); }
};
int main() {
  Base *b = new Derived;
  delete b;
  Derived several[2];
  auto one = std::make_unique<Derived>();
  return run(4);
}
