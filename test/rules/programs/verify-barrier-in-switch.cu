__global__ void roles(int *p) {
  switch (threadIdx.x >> 5) {
    case 0: p[threadIdx.x] = 0; break;
    default: __syncthreads();  // expect: divergent-barrier
  }
}
void run(int *p) { roles<<<1, 96>>>(p); }
