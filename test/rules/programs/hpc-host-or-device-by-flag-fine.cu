void *allocate(size_t bytes, bool onDevice) {
  void *p;
  if (onDevice) cudaMalloc(&p, bytes);
  else p = malloc(bytes);
  return p;
}
void run(bool onDevice, int n) {
  float *p = (float *)allocate(n * sizeof(float), onDevice);
  if (onDevice) cudaMemset(p, 0, n * sizeof(float));
  else p[0] = 0;
  if (onDevice) cudaFree(p);
  else free(p);
}
