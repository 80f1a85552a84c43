__global__ void fill(float *v) { v[threadIdx.x] = 1; }
float timeOf(float *v, float *host, cudaEvent_t start, cudaEvent_t stop) {
  float first, second;
  cudaEventRecord(start);
  fill<<<1, 64>>>(v);
  cudaEventRecord(stop);
  cudaMemcpy(host, v, 64 * sizeof(float), cudaMemcpyDeviceToHost);
  fill<<<1, 64>>>(v);
  cudaEventElapsedTime(&first, start, stop);
  cudaEventRecord(start);
  fill<<<1, 64>>>(v);
  cudaEventRecord(stop);
  while (cudaEventQuery(stop) != cudaSuccess) continue;
  cudaEventElapsedTime(&second, start, stop);
  return first + second;
}
