struct Hooks { template <class F> int operator<<(F f); };
static int registered = Hooks() << [] {
  float* d;
  cudaMalloc(&d, 64);
  cudaFree(d);
  cudaFree(d); // expect: double-free
};
