#include <cstdio>
#include <vector>
__global__ void step(float *u) { u[threadIdx.x] *= .9f; }
void evolve(float *u, FILE *out) {
  std::vector<float> h(256);
  for (int t = 0; t < 1000; t++) {
    step<<<1, 256>>>(u);
    if (t % 100 == 0) {
      cudaMemcpy(&h[0], u, 256 * sizeof(float), cudaMemcpyDeviceToHost);
      fwrite(h.data(), sizeof(float), 256, out);
    }
  }
}
