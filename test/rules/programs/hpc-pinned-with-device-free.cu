void run(size_t bytes) {
  void *h;
  cudaMallocHost(&h, bytes);
  cudaFree(h);  // expect: mismatched-free
}
