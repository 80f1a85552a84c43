#include <cstdio>
#include <vector>
__global__ void twice(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
void swappedInArray() {
  std::vector<float> host(32, 1);
  float *a, *b;
  cudaMalloc(&a, 128);
  cudaMalloc(&b, 128);
  cudaMemcpy(a, host.data(), 128, cudaMemcpyHostToDevice);
  float* pair[2] = {a, b};
  for (int step = 0; step < 100; step++) {
    twice<<<1, 32>>>(pair[0], pair[1]);
    std::swap(pair[0], pair[1]);
  }
  cudaMemcpy(host.data(), a, 128, cudaMemcpyDeviceToHost);
  printf("%f", host[0]);
  cudaFree(a);
  cudaFree(b);
}
void pushedInSomeRounds(float* in, float* out) {
  std::vector<float*> parts;
  for (int i = 0; i < 100; i++)
    if (i % 30 == 7) parts.push_back(in + i);
  twice<<<1, parts.size()>>>(in, out);
}
void argumentsInVector(float* in) {
  float *out, host[32];
  cudaMalloc(&out, 128);
  std::vector<void*> arguments;
  arguments.push_back(&in);
  arguments.push_back(&out);
  cudaLaunchKernel((void*)twice, 1, 32, arguments.data());
  cudaMemcpy(host, out, 128, cudaMemcpyDeviceToHost);
  printf("%f", host[0]);
  cudaFree(out);
}
__global__ void evens(float* out) { out[2 * threadIdx.x] = out[1] = -1; }
bool stopsOrSkips() {
  float *out, host[16];
  cudaMalloc(&out, 64);
  evens<<<1, 8>>>(out);
  cudaMemcpy(host, out, 64, cudaMemcpyDeviceToHost);
  cudaFree(out);
  for (int i = 0; i < 16; i++) {
    if (host[i] < 0) break;
    printf("%f", host[i]);
  }
  for (int i = 0; i < 16; i += 2)
    if (host[i] != -1) return false;
  return true;
}
__global__ void throughFirstField(float* out) {
  float2 pair;
  for (int i = 0; i < 2; i++) (&pair.x)[i] = i;
  out[threadIdx.x] = pair.y;
}
