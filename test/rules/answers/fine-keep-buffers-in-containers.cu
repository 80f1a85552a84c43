#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
void allocateAll(std::vector<float*>& buffers);
void throughBack(float* out) {
  std::vector<float*> buffers;
  buffers.push_back(nullptr);
  cudaMalloc(&buffers.back(), 1024);
  cudaMemset(buffers.at(0), 0, 1024);
  twice<<<1, 256>>>(buffers[0], out, 256);
  while (!buffers.empty()) {
    cudaFree(buffers.back());
    buffers.pop_back();
  }
}
void filledElsewhere(float* out) {
  std::vector<float*> buffers;
  buffers.push_back(nullptr);
  allocateAll(buffers);
  twice<<<1, 256>>>(buffers[0], out, 256);
}
void asManyAsAsked(int count, int pick, float* out) {
  std::vector<float*> buffers;
  for (int i = 0; i < count; i++) {
    float* buffer;
    cudaMalloc(&buffer, 1024);
    buffers.push_back(buffer);
  }
  cudaMemset(buffers[pick], 0, 1024);
  twice<<<1, 256>>>(buffers[0], out, 256);
  for (size_t i = 0; i < buffers.size(); i++) cudaFree(buffers[i]);
}
void byAnyKey(const std::string& key, float* out) {
  std::map<std::string, float*> named;
  cudaMalloc(&named["in"], 1024);
  cudaMemset(named[key], 0, 1024);
  twice<<<1, 256>>>(named["in"], out, 256);
  for (auto it = named.begin(); it != named.end(); ++it) cudaFree(it->second);
}
void intoReserved(const float* result) {
  std::vector<float> host;
  host.reserve(256);
  cudaMemcpy(host.data(), result, 1024, cudaMemcpyDeviceToHost);
}
