int main() {
  const int count = 32;
  float *host, *device, sum = 0;
  cudaMallocHost(&host, count * sizeof(float));
  cudaMalloc(&device, count * sizeof(float));
  cudaMemset(device, 0, count * sizeof(float));
  cudaStream_t streams[count];
  for (int i = 0; i < count; i++) cudaStreamCreate(&streams[i]);
  cudaEvent_t copied;
  cudaEventCreate(&copied);

  cudaMemcpyAsync(host, device, sizeof(float), cudaMemcpyDeviceToHost, streams[0]);
  cudaEventRecord(copied, streams[0]);
  cudaStreamWaitEvent(streams[1], copied);
  cudaStreamSynchronize(streams[1]);
  sum += host[0];

  cudaMemcpyAsync(host, device, sizeof(float), cudaMemcpyDeviceToHost, streams[1]);
  cudaStreamSynchronize(streams[1]);
  cudaStreamSynchronize(streams[0]);
  sum += host[0];

  cudaStreamCreate(&streams[7]);
  cudaMemcpyAsync(host, device, sizeof(float), cudaMemcpyDeviceToHost, streams[7]);
  for (int i = 0; i < count; i++) cudaStreamSynchronize(streams[i]);
  sum += host[0];
  cudaFreeHost(host);
  cudaFree(device);
  return sum > 0;
}
