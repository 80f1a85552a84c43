__global__ void distance(const float *x, float *d, int n) {
  int id = blockDim.x * (gridDim.x * blockIdx.y + blockIdx.x) + threadIdx.x;
  if (id < n) d[id] = fabsf(x[id]);
}
int main(int, char **argv) {
  int n = atoi(argv[1]);
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  unsigned long threads = prop.maxThreadsPerBlock, blocks = (n + threads - 1) / threads;
  unsigned long gy = (blocks + prop.maxGridSize[0] - 1) / prop.maxGridSize[0], gx = (blocks + gy - 1) / gy;
  float *x, *d;
  cudaMalloc(&x, sizeof(float) * n);
  cudaMalloc(&d, sizeof(float) * n);
  distance<<<dim3(gx, gy), threads>>>(x, d, n);
  cudaFree(x);
  cudaFree(d);
}
