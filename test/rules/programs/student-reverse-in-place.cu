__global__ void reverse(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[n - 1 - i];  // expect: global-race
}
