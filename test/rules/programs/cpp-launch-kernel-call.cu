namespace ops::detail {
__global__ void fill(float *v, int n) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = n;  // expect: missing-bounds-check|out-of-bounds
}
}
int main() {
  int n = 1000;
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  void *args[] = {&v, &n};
  cudaLaunchKernel((const void *)ops::detail::fill, dim3(4), dim3(256), args, 0, nullptr);
  cudaFree(v);
}
