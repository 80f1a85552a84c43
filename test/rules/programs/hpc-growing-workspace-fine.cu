static float *workspace = nullptr;
static size_t capacity = 0;
float *reserve(size_t n) {
  if (n > capacity) {
    if (workspace) cudaFree(workspace);
    cudaMalloc(&workspace, n * sizeof(float));
    capacity = n;
  }
  return workspace;
}
int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) cudaMemset(reserve(atoi(argv[i])), 0, 4);
  size_t bytes = 1 << 30;
  char *big;
  while (cudaMalloc(&big, bytes) != cudaSuccess) bytes /= 2;
  cudaFree(big);
  cudaFree(workspace);
}
