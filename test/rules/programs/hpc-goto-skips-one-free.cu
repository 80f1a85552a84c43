int solve(int n) {
  float *a = 0, *b = 0;
  int status = 1;
  if (cudaMalloc(&a, n * sizeof(float))) goto done;  // expect: memory-leak
  if (cudaMalloc(&b, n * sizeof(float))) goto done;
  status = 0;
  cudaFree(b);
  cudaFree(a);
done:
  return status;
}
