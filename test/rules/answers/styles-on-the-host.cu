// Smart pointers, a lambda for an algorithm, an array whose length is typed, and a block that the runtime suggests.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <vector>
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
struct Release { void operator()(float* p) const { cudaFree(p); } };
void owned(float* out) {
  float* raw;
  cudaMalloc(&raw, 400);
  std::unique_ptr<float, Release> in(raw);
  
  twice<<<1, 128>>>(in.get(), out, 100); // expect: uninitialised-read
}
void pastLambda(float* out) {
  float* in;
  cudaMalloc(&in, 400);
  std::vector<float> host(100);
  auto send = [&](float* value) { cudaMemcpy(in + (value - host.data()), value, 4, cudaMemcpyHostToDevice); };
  std::for_each(host.begin(), host.end(), [&](float& x) { x = 1; });
  twice<<<1, 128>>>(in, out, 100); // expect: uninitialised-read
  cudaFree(in);
}
void typedLength(const float* in) {
  int n;
  scanf("%d", &n);
  float host[n], *out;
  cudaMalloc(&out, n * sizeof(float));
  twice<<<(n + 127) / 128, 128>>>(in, out, n); // expect: unused-result
  
  printf("%f", host[0]);
  cudaFree(out);
}
__global__ void fill(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = 1; // expect: missing-bounds-check
}
void suggested() {
  int grid, block;
  float* v;
  cudaMalloc(&v, 3000 * sizeof(float));
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, fill);
  fill<<<(3000 + block - 1) / block, block>>>(v, 3000);
  cudaFree(v);
}

bool compared(const float* in) {
  std::vector<float> host(100), wanted(100, 2);
  float* out;
  cudaMalloc(&out, 400);
  twice<<<1, 128>>>(in, out, 100); // expect: unused-result
  cudaFree(out);
  return host == wanted;
}
