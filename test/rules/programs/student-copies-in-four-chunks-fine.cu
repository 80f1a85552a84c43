int main() {
  const int n = 1024;
  const size_t total = n * 4, chunk = total / 4;
  float values[n], *v;
  cudaMalloc(&v, total);
  cudaMemset(v, 0, total);
  for (int c = 0; c < 4; c++) cudaMemcpy(values + c * n / 4, v + c * n / 4, chunk, cudaMemcpyDeviceToHost);
  cudaFree(v);
  return values[n - 1] != 0;
}
