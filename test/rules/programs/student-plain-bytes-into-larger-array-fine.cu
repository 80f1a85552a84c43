__global__ void number(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = i;
}

int main() {
  const size_t bytes = 1024;
  float staging[1024], *v;
  cudaMalloc(&v, bytes);
  number<<<4, 256>>>(v, bytes / sizeof(float));
  cudaMemcpy(staging, v, bytes, cudaMemcpyDeviceToHost);
  cudaFree(v);
  return staging[255] != 255;
}
