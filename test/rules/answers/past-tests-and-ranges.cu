// A test that a file has opened, a choice on garbage, and the ranges of algorithms.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>
__global__ void relu(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x] > 0 ? in[threadIdx.x] : 0; }
void afterOpening(float* out, const char* name) {
  float* in;
  cudaMalloc(&in, 128);
  FILE* log = fopen(name, "w");
  if (!log) exit(1);
  
  relu<<<1, 32>>>(in, out); // expect: uninitialised-read
  cudaFree(in);
}
float summed(const float* in) {
  float* out;
  std::vector<float> host(64);
  cudaMalloc(&out, 256);
  relu<<<1, 32>>>(in, out);
  cudaMemcpy(host.data(), out, 256, cudaMemcpyDeviceToHost); // expect: uninitialised-read
  cudaFree(out);
  return std::accumulate(host.data(), host.data() + 64, 0.0f);
}
void refilled(float* in) {
  float* staging;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocHost(&staging, 256);
  std::fill(staging, staging + 32, 1.0f);
  cudaMemcpyAsync(in, staging, 128, cudaMemcpyHostToDevice, stream);
  std::fill(staging, staging + 64, 2.0f); // expect: stream-race
  cudaFreeHost(staging);
}

struct Both { const float* in; float* out; };
__global__ void copy(Both both) { both.out[threadIdx.x] = both.in[threadIdx.x]; }
float inOneArgument() {
  float *in, *out, host[32];
  cudaMalloc(&in, 128);
  cudaMalloc(&out, 128);
  cudaMemset(in, 0, 128);
  copy<<<1, 32>>>(Both{in, out}); // expect: unused-result
  cudaFree(in);
  cudaFree(out);
  return host[0];
}
