void run() {
  float *d;
  cudaMalloc(&d, 4096);  // expect: memory-leak
  assert((unsigned long long)d % 128 == 0);
}
