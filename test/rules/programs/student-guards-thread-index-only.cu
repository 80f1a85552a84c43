__global__ void clear(float *a, int n) {
  if (threadIdx.x < n) a[blockIdx.x * blockDim.x + threadIdx.x] = 0;  // expect: missing-bounds-check|out-of-bounds
}
int main(int, char **argv) {
  int n = atoi(argv[1]);
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  clear<<<(n + 255) / 256, 256>>>(a, n);
  cudaFree(a);
}
