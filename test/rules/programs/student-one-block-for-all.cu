__global__ void bump(int *v, int n) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < n) v[i] += 1;
}
int main() {
  int *v;
  cudaMalloc(&v, 3000 * sizeof(int));
  bump<<<1, 1024>>>(v, 3000);  // expect: incomplete-grid
  cudaFree(v);
}
