template <class F> struct Finally {
  F action;
  ~Finally() { action(); }
};
template <class F> Finally<F> finally(F f) { return {f}; }
bool process(int n) {
  float *d;
  if (cudaMalloc(&d, n * sizeof(float))) return false;
  auto guard = finally([&] { cudaFree(d); });
  if (n < 10) return false;
  cudaMemset(d, 0, n * sizeof(float));
  return true;
}
