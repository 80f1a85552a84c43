__global__ void train(const float *batch, float *w) { w[threadIdx.x] += batch[threadIdx.x]; }
void epoch(const float *data, int batches, float *w) {
  float *batch;
  cudaMalloc(&batch, 1024 * sizeof(float));
  for (int b = 0; b < batches; b++) {
    cudaMemcpy(batch, data + b * 1024, 1024 * sizeof(float), cudaMemcpyHostToDevice);
    train<<<1, 1024>>>(batch, w);
  }
  cudaFree(batch);
}
