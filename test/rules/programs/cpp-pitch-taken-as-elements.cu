__global__ void fill(float *base, size_t pitch, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) base[y * pitch + x] = 1;  // expect: out-of-bounds
}
void run() {
  float *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, 100 * sizeof(float), 50);
  fill<<<dim3(4, 7), dim3(32, 8)>>>(d, pitch, 100, 50);
  cudaFree(d);
}
