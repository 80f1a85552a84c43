int main(int argc, char** argv) {
  float *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);  // expect: memory-leak
  if (argc > 3) exit(0);
  cudaFree(a);
  exit(EXIT_SUCCESS);
}
