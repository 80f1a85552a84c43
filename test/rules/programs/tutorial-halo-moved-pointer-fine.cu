__global__ void smooth(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i - 1] + in[i] + in[i + 1];
}
int main() {
  const int n = 1000;
  float *padded, *out;
  cudaMalloc(&padded, (n + 2) * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  float *inner = padded;
  ++inner;
  smooth<<<8, 128>>>(inner, out, n);
  cudaFree(inner - 1);
  cudaFree(out);
}
