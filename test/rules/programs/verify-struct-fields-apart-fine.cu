struct Pair { int a, b; };
__global__ void fields(int *p) {
  __shared__ Pair s[64];
  s[threadIdx.x].b = 0;
  __syncthreads();
  s[threadIdx.x].a = p[threadIdx.x];
  p[threadIdx.x] = s[63 - threadIdx.x].b;
}
void run(int *p) { fields<<<1, 64>>>(p); }
