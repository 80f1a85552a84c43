__global__ void sum(const int *v, int *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *total = 0;  // expect: global-race
  __syncthreads();
  atomicAdd(total, v[i]);  // allow: global-race
}
void run(const int *v, int *total) { sum<<<8, 128>>>(v, total); }
