template <class F> __global__ void forEach(int n, F f) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) f(i);
}
int main() {
  float *v;
  cudaMalloc(&v, 500 * sizeof(float));
  forEach<<<2, 256>>>(500, [=] __device__(int i) { v[i + 1] = 0; });  // expect: out-of-bounds
  cudaFree(v);
}
