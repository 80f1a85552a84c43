__global__ void own(int *p) { p[threadIdx.x] = blockIdx.x; }  // expect: global-race
void run(int *p) { own<<<2, 64>>>(p); }
