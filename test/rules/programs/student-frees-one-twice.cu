int main() {
  float *d_a, *d_b;
  cudaMalloc(&d_a, 4096);
  cudaMalloc(&d_b, 4096);  // expect: memory-leak
  cudaFree(d_a);
  cudaFree(d_a);  // expect: double-free
}
