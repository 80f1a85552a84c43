__global__ void add(int n, const float *x, float *y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) y[i] += x[i];  // expect: global-race
}
void run(const float *x, float *y) { add<<<40, 256>>>(10000, x, y); }
