__global__ void zero(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;  // expect: out-of-bounds|missing-bounds-check
}
int main() {
  int n = 1000, size = n * sizeof(float);
  float *v;
  cudaMalloc(&v, size);
  zero<<<(n + 255) / 256, 256>>>(v, size);  // allow: incomplete-grid
  cudaFree(v);
}
