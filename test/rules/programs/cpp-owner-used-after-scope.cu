struct Buffer {
  float *p;
  Buffer() { cudaMalloc(&p, 400); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(p); }
};
void run() {
  float *raw;
  {
    Buffer b;
    raw = b.p;
  }
  cudaMemset(raw, 0, 400);  // expect: use-after-free
}
