__global__ void last(int *p) { p[0] = threadIdx.x; }  // expect: global-race
