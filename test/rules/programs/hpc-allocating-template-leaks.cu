template <typename T> T *alloc(int n) {
  T *p;
  cudaMalloc((void **)&p, sizeof(T) * n);
  return p;
}
template <typename T> void dealloc(T *p) { cudaFree((void *)p); }
void step(int n) {
  float *areas = alloc<float>(n);
  int *neighbours = alloc<int>(4 * n);  // expect: memory-leak
  cudaMemset(neighbours, 0, 4 * n * sizeof(int));
  dealloc<float>(areas);
}
