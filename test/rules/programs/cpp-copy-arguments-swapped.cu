#include <array>
#define CHECK(x) if ((x) != cudaSuccess) throw 1
void fetch() {
  std::array<int, 64> host{};
  int *d;
  CHECK(cudaMalloc(&d, sizeof host));
  CHECK(cudaMemcpy(d, host.data(), sizeof host, cudaMemcpyDeviceToHost));  // expect: memcpy-direction
  CHECK(cudaFree(d));
}
