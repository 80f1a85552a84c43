__global__ void fill(float *base, size_t pitch, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) ((float *)((char *)base + y * pitch))[x] = 1;
}
void run(float *host) {
  const int w = 100, h = 50;
  float *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, w * sizeof(float), h);
  fill<<<dim3(4, 7), dim3(32, 8)>>>(d, pitch, w, h);
  cudaMemcpy2D(host, w * sizeof(float), d, pitch, w * sizeof(float), h, cudaMemcpyDeviceToHost);
  cudaFree(d);
}
