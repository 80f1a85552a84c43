struct Workspace {
  void *p = nullptr;
  size_t capacity = 0;
  void reserve(size_t bytes) {
    if (bytes <= capacity) return;
    if (p) cudaFree(p);
    cudaMalloc(&p, capacity = bytes);
  }
  ~Workspace() { cudaFree(p); }
};
int main() {
  Workspace w;
  for (size_t bytes = 16; bytes < 1 << 20; bytes *= 2) {
    w.reserve(bytes);
    cudaMemset(w.p, 0, bytes);
  }
}
