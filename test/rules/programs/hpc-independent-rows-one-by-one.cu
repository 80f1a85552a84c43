__global__ void factors(float *m, const float *a, int size, int t) {
  if (threadIdx.x + blockIdx.x * blockDim.x >= size - 1 - t) return;
  int row = blockDim.x * blockIdx.x + threadIdx.x + t + 1;
  *(m + size * t + row) = *(a + size * t + row) / *(a + size * t + t);
}
int main() {
  int size = 208;
  float *m, *a;
  cudaMalloc(&m, size * size * sizeof(float));
  cudaMalloc(&a, size * size * sizeof(float));
  int grid = size / 64 + (!(size % 64) ? 0 : 1);
  for (int t = 0; t < size - 1; t++) factors<<<grid, 64>>>(m, a, size, t);  // expect: launch-in-loop
  cudaFree(m);
  cudaFree(a);
}
