__global__ void mirror(int *p) {
  __shared__ int s[4][32];
  int *mine = s[threadIdx.x / 32];
  mine[threadIdx.x % 32] = p[threadIdx.x];
  __syncwarp();
  p[threadIdx.x] = mine[31 - threadIdx.x % 32];
}
void run(int *p) { mirror<<<1, 128>>>(p); }
