__global__ void mirror(int *p) {
  __shared__ int s[128];
  s[threadIdx.x] = p[threadIdx.x];
  asm volatile("bar.sync 0;" ::: "memory");
  p[threadIdx.x] = s[127 - threadIdx.x];
}
