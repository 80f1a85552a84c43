struct Owner {
  float *data;
  explicit Owner(int n) { cudaMalloc(&data, n * sizeof(float)); }
  ~Owner() { cudaFree(data); }
};
Owner shared(64);
void clear() {
  static Owner scratch(64);
  cudaMemset(scratch.data, 0, 64 * sizeof(float));
  cudaMemset(shared.data, 0, 64 * sizeof(float));
}
int main() {
  clear();
  clear();
}
