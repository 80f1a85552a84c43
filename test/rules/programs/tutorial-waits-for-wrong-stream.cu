int main() {
  float *host, *device;
  cudaMallocHost(&host, 256);
  cudaMalloc(&device, 256);
  cudaMemset(device, 0, 256);
  cudaStream_t copying, computing;
  cudaStreamCreate(&copying);
  cudaStreamCreate(&computing);
  cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost, copying);
  cudaStreamSynchronize(computing);
  int first = host[0];  // expect: missing-sync
  cudaFreeHost(host);
  cudaFree(device);
  return first;
}
