// Buffers and streams that are kept in an array, a vector or a map.
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i]; // expect: out-of-bounds
}
struct Part { float* data; int n; };
Part partOf(int n) {
  Part part{nullptr, n};
  cudaMalloc(&part.data, n * sizeof(float));
  return part;
}
void inArray(float* out) {
  float* pair[2];
  cudaMalloc(&pair[0], 1024);
  cudaMalloc(&pair[1], 1024);
  cudaMemset(pair[1], 0, 1024);
  twice<<<1, 256>>>(pair[0], out, 256); // expect: uninitialised-read
  for (float* each : pair) cudaFree(each);
}
void pushed(float* out) {
  std::vector<Part> parts;
  parts.push_back(partOf(100));
  parts.push_back(partOf(200));
  for (const Part& part : parts) cudaMemset(part.data, 0, part.n * sizeof(float));
  twice<<<1, 256>>>(parts.front().data, out, parts.back().n);
  for (Part& part : parts) cudaFree(part.data);
}
void inMap(float* out) {
  std::map<std::string, float*> named;
  cudaMalloc(&named["in"], 1024);
  printf("%f", named.at("in")[0]); // expect: device-pointer-on-host
  for (auto& entry : named) cudaFree(entry.second);
}
void lastStreamOnly(const float* in) {
  std::vector<cudaStream_t> streams(2);
  for (auto& stream : streams) cudaStreamCreate(&stream);
  float* host;
  cudaMallocHost(&host, 2048);
  for (int i = 0; i < 2; i++) cudaMemcpyAsync(host + 256 * i, in, 1024, cudaMemcpyDeviceToHost, streams[i]);
  cudaStreamSynchronize(streams.back());
  printf("%f", host[256]);
  printf("%f", host[0]); // expect: missing-sync
  cudaFreeHost(host);
}
void reservedOnly() {
  float* result;
  cudaMalloc(&result, 1024);
  cudaMemset(result, 0, 1024);
  std::vector<float> host, small;
  host.reserve(256);
  cudaMemcpy(host.data(), result, host.size() * sizeof(float), cudaMemcpyDeviceToHost); // expect: size-mismatch
  small.reserve(64);
  cudaMemcpy(small.data(), result, 1024, cudaMemcpyDeviceToHost); // expect: size-mismatch
  cudaFree(result);
}
