void run(int n) {
  float *all;
  cudaMalloc(&all, 2 * n * sizeof(float));
  float *x = all, *y = all + n;
  cudaFree(x);
  cudaFree(y);  // expect: mismatched-free
}
