#include <tuple>
#include <utility>
std::pair<float *, int> make(int n) {
  float *p;
  cudaMalloc(&p, n * sizeof(float));
  return std::make_pair(p, n);
}
int main() {
  auto [p, n] = make(10);
  cudaMemset(p, 0, n * sizeof(float));
  cudaFree(p);
}
