// Two streams work through an array in chunks. With the argument "serial", the host waits after each chunk.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

__global__ void smooth(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = data[i];
  for (int round = 0; round < 2000; round++) value = value * 0.999f + 0.001f;
  data[i] = value;
}

int main(int argc, char**) {
  const int chunks = 8, chunk = 1 << 22;
  const size_t chunkBytes = chunk * sizeof(float);
  nvtxRangePushA("set up");
  float *host, *device;
  cudaMallocHost(&host, chunks * chunkBytes);
  cudaMalloc(&device, chunks * chunkBytes);
  for (int i = 0; i < chunks * chunk; i++) host[i] = 1.0f;
  cudaMemset(device, 0, chunks * chunkBytes);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  nvtxRangePop();

  nvtxRangePushA("pipeline");  // range
  for (int index = 0; index < chunks; index++) {
    nvtxRangePushA("chunk");
    cudaStream_t stream = streams[index % 2];
    const size_t offset = size_t{chunk} * index;
    cudaMemcpyAsync(device + offset, host + offset, chunkBytes, cudaMemcpyHostToDevice, stream);
    smooth<<<chunk / 256, 256, 0, stream>>>(device + offset, chunk);
    cudaMemcpyAsync(host + offset, device + offset, chunkBytes, cudaMemcpyDeviceToHost, stream);
    if (argc > 1) cudaStreamSynchronize(stream);
    nvtxRangePop();
  }
  cudaDeviceSynchronize();
  nvtxRangePop();

  printf("%.3f\n", host[0]);
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFree(device);
  cudaFreeHost(host);
}
