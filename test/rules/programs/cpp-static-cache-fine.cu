float *scratch() {
  static float *cached = nullptr;
  if (!cached) cudaMalloc(&cached, 1 << 20);
  return cached;
}
void clear() { cudaMemset(scratch(), 0, 1 << 20); }
