__global__ void mirror(int *p) {
  __shared__ int s[128];
  s[threadIdx.x] = p[threadIdx.x];
  __syncwarp();
  p[threadIdx.x] = s[threadIdx.x ^ 32];  // expect: missing-barrier
}
void run(int *p) { mirror<<<1, 128>>>(p); }
