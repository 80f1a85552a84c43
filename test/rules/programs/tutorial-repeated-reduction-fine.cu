__global__ void fold(const float *in, float *out, int n) {
  extern __shared__ float s[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  for (int h = blockDim.x / 2; h; h /= 2) {
    __syncthreads();
    if (t < h) s[t] += s[t + h];
  }
  if (!t) out[blockIdx.x] = s[0];
}
void total(int n) {
  float *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, (n + 127) / 128 * sizeof(float));
  while (n > 1) {
    int blocks = (n + 127) / 128;
    fold<<<blocks, 128, 128 * sizeof(float)>>>(a, b, n);
    float *held = a; a = b; b = held;
    n = blocks;
  }
  cudaFree(a);
  cudaFree(b);
}
