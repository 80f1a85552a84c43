template <bool Checked, int Block> __global__ void __launch_bounds__(Block) fill(float *v, int n) {
  const int i = blockIdx.x * Block + threadIdx.x;
  if constexpr (Checked) {
    if (i >= n) return;
  }
  v[i] = 0;  // expect: missing-bounds-check|out-of-bounds
}
int main() {
  float *v;
  cudaMalloc(&v, 1000 * sizeof(float));
  fill<false, 128><<<8, 128>>>(v, 1000);
  cudaFree(v);
}
