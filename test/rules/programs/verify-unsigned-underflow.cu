__global__ void diff(const int *in, int *out, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i - 1 >= 0) out[i] = in[i] - in[i - 1];  // expect: out-of-bounds
}
int main() {
  int *in, *out;
  cudaMalloc(&in, 400);
  cudaMalloc(&out, 400);
  diff<<<1, 128>>>(in, out, 100);
  cudaFree(in);
  cudaFree(out);
}
