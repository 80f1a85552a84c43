#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CK(call) do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { \
      fprintf(stderr, "%s:%d %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); \
      exit(1); \
    } \
  } while (0)

__global__ void sq(float* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] *= p[i];
}

int main() {
  const int N = 100003, S = 4, chunk = (N + S - 1) / S;
  float *h, *d;
  CK(cudaMallocHost(&h, N * sizeof(float)));
  CK(cudaMalloc(&d, N * sizeof(float)));
  for (int i = 0; i < N; i++) h[i] = i % 10;
  cudaStream_t st[S];
  for (int s = 0; s < S; s++) CK(cudaStreamCreate(&st[s]));
  for (int s = 0; s < S; s++) {
    int off = s * chunk;
    int len = std::min(chunk, N - off);
    CK(cudaMemcpyAsync(d + off, h + off, len * sizeof(float), cudaMemcpyHostToDevice, st[s]));
    sq<<<(len + 255) / 256, 256, 0, st[s]>>>(d, len); // expect: stream-race
    CK(cudaGetLastError());
    CK(cudaMemcpyAsync(h + off, d + off, len * sizeof(float), cudaMemcpyDeviceToHost, st[s]));
  }
  for (int s = 0; s < S; s++) CK(cudaStreamSynchronize(st[s]));
  printf("%f\n", h[N - 1]);
  for (auto s : st) cudaStreamDestroy(s);
  cudaFreeHost(h);
  cudaFree(d);
}
