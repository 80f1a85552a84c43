__global__ void __launch_bounds__(128) fill(float *v) { v[threadIdx.x] = 0; }
void run(float *v) { fill<<<1, 256>>>(v); }  // expect: invalid-launch
