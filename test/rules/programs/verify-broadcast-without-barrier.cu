__global__ void spread(float *p) {
  __shared__ float first;
  if (threadIdx.x == 0) first = p[0];
  p[threadIdx.x + 1] = first;  // expect: missing-barrier
}
