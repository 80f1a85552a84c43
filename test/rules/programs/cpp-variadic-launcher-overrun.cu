__global__ void fill(float *v, float value) {
  v[blockIdx.x * blockDim.x + threadIdx.x] = value;  // expect: missing-bounds-check|out-of-bounds
}
template <class Kernel, class... Args> void launch(Kernel kernel, int n, Args... args) {
  kernel<<<(n + 255) / 256, 256>>>(args...);
}
int main() {
  float *v;
  cudaMalloc(&v, 700 * sizeof(float));
  launch(fill, 700, v, 1.f);
  cudaFree(v);
}
