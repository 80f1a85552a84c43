#include <array>
__global__ void add(int *v) { v[threadIdx.x] += 1; }
int main() {
  std::array<int, 32> h{};
  int *d;
  cudaMalloc(&d, sizeof h);
  for (int i = 0; i < 9; i++) {
    h[0] = i;
    cudaMemcpy(d, h.data(), sizeof h, cudaMemcpyHostToDevice);
    add<<<1, 32>>>(d);
  }
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
}
