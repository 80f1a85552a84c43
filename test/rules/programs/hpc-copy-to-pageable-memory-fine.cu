#include <cstdio>
#include <vector>
void run(const float *d, cudaStream_t stream) {
  std::vector<float> h(32);
  cudaMemcpyAsync(h.data(), d, 128, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  printf("%f\n", h[0]);
}
