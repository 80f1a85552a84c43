__global__ void slices(int *p) {
  for (int k = 0; k <= 2; k++) p[threadIdx.x * 2 + k] = threadIdx.x;  // expect: global-race
}
