__global__ void rows(float *m) { m[blockIdx.y * 32 + threadIdx.x] = 0; }
void run(float *m) { rows<<<dim3(1, 100000), 32>>>(m); }  // expect: invalid-launch
