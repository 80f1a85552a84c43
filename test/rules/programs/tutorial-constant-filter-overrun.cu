__constant__ float taps[5];
__global__ void filter(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 5 >= n) return;
  float sum = 0;
  for (int k = 0; k <= 5; k++) sum += taps[k] * in[i + k];  // expect: out-of-bounds
  out[i] = sum;
}
