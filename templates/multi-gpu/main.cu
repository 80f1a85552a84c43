// Splits y = a * x + y over every GPU in the machine, from one host thread.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

// One GPU's part of the work.
struct Share {
  float* x;
  float* y;
  cudaStream_t stream;
};

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  const int n = 10000001;
  int gpus;
  CUDA_CHECK(cudaGetDeviceCount(&gpus));

  // With pinned memory the copies return at once, so the next GPU starts while this one works.
  float *x, *y;
  CUDA_CHECK(cudaHostAlloc(&x, n * sizeof(float), cudaHostAllocPortable));
  CUDA_CHECK(cudaHostAlloc(&y, n * sizeof(float), cudaHostAllocPortable));
  for (int i = 0; i < n; i++) {
    x[i] = i % 1000;
    y[i] = i % 7;
  }

  // Memory and streams belong to the GPU that was current when they were made.
  const int most = (n + gpus - 1) / gpus;
  std::vector<Share> shares(gpus);
  for (int gpu = 0; gpu < gpus; gpu++) {
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaMalloc(&shares[gpu].x, most * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&shares[gpu].y, most * sizeof(float)));
    CUDA_CHECK(cudaStreamCreate(&shares[gpu].stream));
  }

  // Start them all before waiting for any.
  for (int gpu = 0; gpu < gpus; gpu++) {
    const Share& share = shares[gpu];
    const int first = gpu * most;
    const int count = n - first < most ? n - first : most;
    const size_t bytes = count * sizeof(float);
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaMemcpyAsync(share.x, x + first, bytes, cudaMemcpyHostToDevice, share.stream));
    CUDA_CHECK(cudaMemcpyAsync(share.y, y + first, bytes, cudaMemcpyHostToDevice, share.stream));
    saxpy<<<(count + 255) / 256, 256, 0, share.stream>>>(2.0f, share.x, share.y, count);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(y + first, share.y, bytes, cudaMemcpyDeviceToHost, share.stream));
  }

  for (int gpu = 0; gpu < gpus; gpu++) {
    CUDA_CHECK(cudaSetDevice(gpu));
    CUDA_CHECK(cudaStreamSynchronize(shares[gpu].stream));
    CUDA_CHECK(cudaStreamDestroy(shares[gpu].stream));
    CUDA_CHECK(cudaFree(shares[gpu].x));
    CUDA_CHECK(cudaFree(shares[gpu].y));
  }

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += y[i] != 2.0f * x[i] + i % 7;
  CUDA_CHECK(cudaFreeHost(x));
  CUDA_CHECK(cudaFreeHost(y));

  if (wrong > 0) {
    printf("FAIL: %d of %d values differ from the CPU's\n", wrong, n);
    return 1;
  }
  printf("PASS: %d values from %d GPU(s) equal the CPU's\n", n, gpus);
  return 0;
}
