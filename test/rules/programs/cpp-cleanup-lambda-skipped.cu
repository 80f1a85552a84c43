bool process(int n) {
  float *d = nullptr;
  auto cleanUp = [&]() { cudaFree(d); };
  cudaMalloc(&d, n * sizeof(float));  // expect: memory-leak
  if (n < 10) return false;
  cleanUp();
  return true;
}
