#if defined(EXIT_SUCCESS)
int main() {
  float* v;
  cudaMalloc(&v, 64); // expect: memory-leak
  return EXIT_SUCCESS;
}
#endif
