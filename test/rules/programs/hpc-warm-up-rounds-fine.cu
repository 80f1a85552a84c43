__global__ void square(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

int main() {
  const int n = 1024;
  float values[n] = {3}, *in, *out;
  cudaMalloc(&in, sizeof(values));
  cudaMalloc(&out, sizeof(values));
  for (int round = 0; round < 3; round++) square<<<4, 256>>>(in, out, n);
  cudaMemcpy(in, values, sizeof(values), cudaMemcpyHostToDevice);
  square<<<4, 256>>>(in, out, n);
  cudaMemcpy(values, out, sizeof(values), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  return values[0] != 9;
}
