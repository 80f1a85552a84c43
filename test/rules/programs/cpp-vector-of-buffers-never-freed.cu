#include <vector>
void run(int n) {
  std::vector<float *> parts(4);
  for (auto &part : parts) cudaMalloc(&part, n * sizeof(float));  // expect: memory-leak
  for (auto part : parts) cudaMemset(part, 0, n * sizeof(float));
}
