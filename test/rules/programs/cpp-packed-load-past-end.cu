__global__ void copy4(const float *in, float *out, int n) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) *reinterpret_cast<float4 *>(out + i) = *reinterpret_cast<const float4 *>(in + i);  // expect: out-of-bounds|missing-bounds-check
}
int main() {
  float *in, *out;
  cudaMalloc(&in, 1001 * sizeof(float));
  cudaMalloc(&out, 1001 * sizeof(float));
  copy4<<<1, 256>>>(in, out, 1001);
  cudaFree(in);
  cudaFree(out);
}
