__global__ void sweep(const float *u, float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) v[i] = (u[i - 1] + u[i + 1]) / 2;  // expect: global-race
}
int main() {
  float *u;
  cudaMalloc(&u, 4096 * sizeof(float));
  sweep<<<16, 256>>>(u, u, 4096);
  cudaFree(u);
}
