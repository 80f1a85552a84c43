void allocate(float *p, int n) { cudaMalloc(&p, n * sizeof(float)); }  // expect: memory-leak
int main() {
  float *d = NULL;
  allocate(d, 100);
  cudaFree(d);
}
