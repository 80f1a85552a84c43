__global__ void clear(float *a, float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 0;
    b[i] = 0;  // expect: missing-bounds-check|out-of-bounds
}
void run(float *a, float *b, int n) { clear<<<(n + 255) / 256, 256>>>(a, b, n); }
