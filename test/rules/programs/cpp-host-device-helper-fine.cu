#include <vector>
__host__ __device__ inline float at(const float *v, int i) { return v[i]; }
__global__ void twice(float *v) { v[threadIdx.x] = 2 * at(v, threadIdx.x); }
template <bool OnGpu> float first(float *v) {
  if (!OnGpu) return at(v, 0);
  float x;
  cudaMemcpy(&x, v, sizeof x, cudaMemcpyDeviceToHost);
  return x;
}
int main() {
  std::vector<float> h(32);
  float *d;
  cudaMalloc(&d, 128);
  cudaMemset(d, 0, 128);
  twice<<<1, 32>>>(d);
  bool same = first<true>(d) == first<false>(h.data());
  cudaFree(d);
  return same;
}
