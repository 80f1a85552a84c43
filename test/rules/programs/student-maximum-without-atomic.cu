__global__ void findMax(const int *v, int *best, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && v[i] > *best) *best = v[i];  // expect: global-race
}
