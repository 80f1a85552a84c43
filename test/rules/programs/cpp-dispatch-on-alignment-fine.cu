template <bool Checked> __global__ void fill(float *v, int n) {
  const int i = blockIdx.x * 128 + threadIdx.x;
  if constexpr (Checked) {
    if (i >= n) return;
  }
  v[i] = 0;
}
void run(int n) {
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  auto kernel = n % 128 == 0 ? fill<false> : fill<true>;
  kernel<<<(n + 127) / 128, 128>>>(v, n);
  cudaFree(v);
}
