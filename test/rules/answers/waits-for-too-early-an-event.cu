#include <algorithm>
#include <cstdio>
#include <fstream>

__global__ void twice(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}

constexpr int N = 1024, BYTES = N * sizeof(float);

void fetches() {
  float *host, *device;
  cudaStream_t stream;
  cudaEvent_t computed, fetched;
  cudaMallocHost(&host, BYTES);
  cudaMalloc(&device, BYTES);
  cudaStreamCreate(&stream);
  cudaEventCreate(&computed);
  cudaEventCreate(&fetched);
  cudaMemsetAsync(device, 0, BYTES, stream);
  twice<<<4, 256, 0, stream>>>(device, N);
  cudaEventRecord(computed, stream);
  cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(fetched, stream);
  cudaEventSynchronize(computed);
  printf("%f\n", host[0]); // expect: missing-sync
  cudaEventSynchronize(fetched);
  std::ofstream file("out.bin");
  file.write((char*)host, BYTES);
  file.write((char*)device, BYTES); // expect: device-pointer-on-host
  cudaFreeHost(host);
  cudaFree(device);
}

void times(float* device) {
  cudaEvent_t start, stop;
  float ms;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  twice<<<4, 256>>>(device, N);
  cudaEventRecord(stop);
  cudaEventSynchronize(start);
  cudaEventElapsedTime(&ms, start, stop); // expect: missing-sync
}

void takesTurns() {
  float *host[2], *device;
  cudaStream_t stream;
  cudaEvent_t done[2];
  cudaMalloc(&device, BYTES);
  cudaStreamCreate(&stream);
  for (int slot = 0; slot < 2; slot++) cudaMallocHost(&host[slot], BYTES), cudaEventCreate(&done[slot]);
  for (int round = 0; round < 101; round++) {
    const int slot = round % 2;
    if (round >= 2) {
      cudaEventSynchronize(done[slot]);
      printf("%f\n", host[slot][0]);
    }
    std::fill(host[slot], host[slot] + N, 1.0f);
    cudaMemcpyAsync(device, host[slot], BYTES, cudaMemcpyHostToDevice, stream);
    twice<<<4, 256, 0, stream>>>(device, N);
    cudaMemcpyAsync(host[slot], device, BYTES, cudaMemcpyDeviceToHost, stream);
    cudaEventRecord(done[slot], stream);
  }
  cudaEventSynchronize(done[0]);
  printf("%f %f\n", host[0][0], host[1][0]);
  for (int slot = 0; slot < 2; slot++) cudaFreeHost(host[slot]);
  cudaFree(device);
}
