__global__ void countEven(const int *v, int n, int *count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (v[i] % 2 == 0) (*count)++;  // expect: global-race
}
