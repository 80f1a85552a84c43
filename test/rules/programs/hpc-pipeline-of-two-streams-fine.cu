__global__ void fill(float *v) { v[threadIdx.x] = 0; }
float run(cudaStream_t *streams, cudaEvent_t *done) {
  float *h[2], *d[2], sum = 0;
  for (int i = 0; i < 2; i++) {
    cudaMallocHost(&h[i], 128);
    cudaMalloc(&d[i], 128);
  }
  for (int step = 0; step < 100; step++) {
    int now = step % 2, before = 1 - now;
    if (step > 0) cudaEventSynchronize(done[before]);
    fill<<<1, 32, 0, streams[now]>>>(d[now]);
    cudaMemcpyAsync(h[now], d[now], 128, cudaMemcpyDeviceToHost, streams[now]);
    cudaEventRecord(done[now], streams[now]);
    if (step > 0) sum += h[before][0];
  }
  for (int i = 0; i < 2; i++) {
    cudaFreeHost(h[i]);
    cudaFree(d[i]);
  }
  return sum;
}
