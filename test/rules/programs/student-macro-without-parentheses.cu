#define N 1000 + 24
__global__ void clear(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;  // expect: out-of-bounds
}
int main() {
  float *a;
  cudaMalloc(&a, N * sizeof(float));  // allow: size-mismatch
  clear<<<4, 256>>>(a, N);
  cudaFree(a);
}
