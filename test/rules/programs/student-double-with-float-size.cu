#include <vector>
typedef double real;
int main() {
  std::vector<real> h(4000);
  real *d;
  cudaMalloc(&d, h.size() * sizeof(real));
  cudaMemcpy(d, h.data(), h.size() * sizeof(float), cudaMemcpyHostToDevice);  // expect: size-mismatch
  cudaFree(d);
}
