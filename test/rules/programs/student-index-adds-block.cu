__global__ void bump(int *v) { v[blockIdx.x + threadIdx.x] += 1; }  // expect: global-race
void run(int *v) { bump<<<8, 128>>>(v); }
