__global__ void relax(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x]; }
void solve(int steps, bool verify) {
  float *a, *b, *check = nullptr;
  cudaMalloc(&a, 128);
  cudaMalloc(&b, 128);
  if (verify) cudaMalloc(&check, 128);
  for (int i = 0; i < steps; i++) {
    relax<<<1, 32>>>(a, b);
    float *t = a; a = b; b = t;
  }
  cudaFree(a);
  cudaFree(b);
  if (verify) cudaFree(check);
}
void reduce(float *in, int n) {
  float *level = in;
  while (n > 1) {
    float *next;
    n = (n + 255) / 256;
    cudaMalloc(&next, n * sizeof(float));
    cudaMemcpy(next, level, n * sizeof(float), cudaMemcpyDeviceToDevice);
    if (level != in) cudaFree(level);
    level = next;
  }
  if (level != in) cudaFree(level);
}
