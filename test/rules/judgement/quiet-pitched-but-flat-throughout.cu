__global__ void twice(float* v, int width) { v[blockIdx.x * width + threadIdx.x] *= 2; }
void run(float* host) {
  float* v;
  size_t pitch;
  cudaMallocPitch(&v, &pitch, 100 * sizeof(float), 8);
  cudaMemcpy(v, host, 800 * sizeof(float), cudaMemcpyHostToDevice);
  twice<<<8, 100>>>(v, 100);
  cudaMemcpy(host, v, 800 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(v);
}
