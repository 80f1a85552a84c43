__global__ void fill(float *v) { v[threadIdx.x] = 1; }
float timeOf(float *v, cudaEvent_t start, cudaEvent_t stop) {
  float milliseconds;
  cudaEventRecord(start);
  fill<<<1, 64>>>(v);
  cudaEventRecord(stop);
  cudaEventElapsedTime(&milliseconds, start, stop);  // expect: missing-sync
  return milliseconds;
}
