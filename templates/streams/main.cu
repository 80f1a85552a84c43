// Overlaps copies with kernels: each stream copies, computes and copies back its own slice of the data.
#include <cstdio>
#include <cstdlib>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

constexpr int STREAMS = 4;

// Enough arithmetic for a kernel to be worth hiding behind a copy.
__host__ __device__ unsigned scramble(unsigned value) {
  for (int round = 0; round < 100; round++) value = (value ^ (value >> 15)) * 2654435761u + 1;
  return value;
}

__global__ void scrambleAll(unsigned* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = scramble(values[i]);
}

int main() {
  const int slice = 1 << 21, n = STREAMS * slice;
  const size_t sliceBytes = slice * sizeof(unsigned);

  // Only pinned host memory lets a copy run beside other work.
  unsigned *values, *deviceValues;
  CUDA_CHECK(cudaMallocHost(&values, STREAMS * sliceBytes));
  CUDA_CHECK(cudaMalloc(&deviceValues, STREAMS * sliceBytes));
  for (int i = 0; i < n; i++) values[i] = i;

  cudaStream_t streams[STREAMS];
  for (int s = 0; s < STREAMS; s++) CUDA_CHECK(cudaStreamCreate(&streams[s]));

  // Work in one stream runs in order; work in different streams may overlap.
  for (int s = 0; s < STREAMS; s++) {
    unsigned* host = values + s * slice;
    unsigned* device = deviceValues + s * slice;
    CUDA_CHECK(cudaMemcpyAsync(device, host, sliceBytes, cudaMemcpyHostToDevice, streams[s]));
    scrambleAll<<<(slice + 255) / 256, 256, 0, streams[s]>>>(device, slice);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(host, device, sliceBytes, cudaMemcpyDeviceToHost, streams[s]));
  }
  CUDA_CHECK(cudaDeviceSynchronize());

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += values[i] != scramble(i);

  for (int s = 0; s < STREAMS; s++) CUDA_CHECK(cudaStreamDestroy(streams[s]));
  CUDA_CHECK(cudaFree(deviceValues));
  CUDA_CHECK(cudaFreeHost(values));

  if (wrong > 0) {
    printf("FAIL: %d of %d values differ from the CPU's\n", wrong, n);
    return 1;
  }
  printf("PASS: %d values from %d streams equal the CPU's\n", n, STREAMS);
  return 0;
}
