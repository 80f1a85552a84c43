#include <string>
#include <vector>
void upload(const std::string &text) {
  char *d;
  cudaMalloc(&d, text.size() + 1);
  cudaMemcpy(d, text.c_str(), text.size() + 1, cudaMemcpyHostToDevice);
  std::vector<int> ids;
  for (int i = 0; i < 100; i++) ids.push_back(i);
  int *dIds;
  cudaMalloc(&dIds, 100 * sizeof(int));
  cudaMemcpy(dIds, ids.data(), 100 * sizeof(int), cudaMemcpyHostToDevice);
  cudaFree(d);
  cudaFree(dIds);
}
