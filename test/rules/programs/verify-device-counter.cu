__device__ int counter;
__device__ void bump(int &c) { c = c + 1; }  // expect: global-race
__global__ void count() { bump(counter); }
void run() { count<<<4, 64>>>(); }
