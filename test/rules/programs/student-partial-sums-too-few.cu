__global__ void partial(const float *in, float *out, int n) {
  if (threadIdx.x == 0) out[blockIdx.x] = in[blockIdx.x * blockDim.x];  // expect: out-of-bounds|missing-bounds-check
}
void run(const float *in, int n) {
  float *out;
  cudaMalloc(&out, n / 256 * sizeof(float));
  partial<<<(n + 255) / 256, 256>>>(in, out, n);
  cudaFree(out);
}
