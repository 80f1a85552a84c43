struct Guard {
  float *&p;
  Guard(float *&p) : p(p) {}
  ~Guard() { cudaFree(p); }
};
struct Holder {
  void *p = nullptr;
  void *release() { void *q = p; p = nullptr; return q; }
  ~Holder() { if (p) cudaFree(p); }
};
int run(int n) {
  float *d = nullptr;
  Guard guard(d);
  cudaMalloc(&d, n * sizeof(float));
  if (n < 4) return 1;
  return 0;
}
void *make(int n) {
  Holder h;
  cudaMalloc(&h.p, n);
  if (cudaMemset(h.p, 0, n)) return nullptr;
  return h.release();
}
