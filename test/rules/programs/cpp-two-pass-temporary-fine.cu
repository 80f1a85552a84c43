cudaError_t sortKeys(void *temp, size_t &bytes, int *keys, int n);
void sortAll(int *keys, int n) {
  void *temp = nullptr;
  size_t bytes = 0;
  sortKeys(temp, bytes, keys, n);
  cudaMalloc(&temp, bytes);
  sortKeys(temp, bytes, keys, n);
  cudaFree(temp);
}
