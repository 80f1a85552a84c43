__global__ void window(const float *in, float *out) {
  float w[4];
  for (int k = 1; k <= 4; k++) w[k] = in[k * 256 + threadIdx.x];  // expect: out-of-bounds
  out[threadIdx.x] = w[1];
}
