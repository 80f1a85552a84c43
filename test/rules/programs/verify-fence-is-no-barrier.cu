__global__ void mirror(int *p) {
  __shared__ int s[256];
  s[threadIdx.x] = p[threadIdx.x];
  __threadfence_block();
  p[threadIdx.x] = s[255 - threadIdx.x];  // expect: missing-barrier
}
