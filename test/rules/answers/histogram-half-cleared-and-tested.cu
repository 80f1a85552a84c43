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

__global__ void hist(const unsigned char* d, size_t n, unsigned* bins) {
  __shared__ unsigned loc[256];
  loc[threadIdx.x] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&loc[d[i]], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    if (loc[b]) atomicAdd(bins + b, loc[b]); // expect: uninitialised-read
}

int main() {
  size_t n = 100000;
  std::vector<unsigned char> h(n);
  for (auto& c : h) c = rand() & 255;
  unsigned char* d;
  unsigned *bins, res[256];
  CK(cudaMalloc(&d, n));
  CK(cudaMalloc(&bins, sizeof res));
  CK(cudaMemcpy(d, h.data(), n, cudaMemcpyHostToDevice));
  for (int rep = 0; rep < 3; rep++) {
    CK(cudaMemset(bins, 0, sizeof res));
    hist<<<32, 128>>>(d, n, bins);
    CK(cudaGetLastError());
  }
  CK(cudaMemcpy(res, bins, sizeof res, cudaMemcpyDeviceToHost));
  printf("%u\n", res[200]);
  cudaFree(d); cudaFree(bins);
}
