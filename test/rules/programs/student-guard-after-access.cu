__global__ void scale(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = v[i];  // expect: missing-bounds-check|out-of-bounds
  if (i < n) v[i] = 2 * x;
}
void run(float *v, int n) { scale<<<(n + 255) / 256, 256>>>(v, n); }
