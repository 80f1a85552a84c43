#include <algorithm>
#include <iterator>
#include <vector>
void load(std::vector<float> &into);
void loadInto(std::vector<float> *into);
int main() {
  const size_t bytes = 100 * sizeof(float);
  float *device;
  cudaMalloc(&device, bytes);
  std::vector<float> pushed, loaded, pointed, inserted, assigned, nothing;
  for (int i = 0; i < 100; i++) pushed.push_back(i);
  load(loaded);
  loadInto(&pointed);
  std::fill_n(std::back_inserter(inserted), 100, 1.0f);
  assigned = pushed;
  cudaMemcpy(device, pushed.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device, loaded.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device, pointed.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device, inserted.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device, assigned.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device, nothing.data(), nothing.size() * sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(device);
}
