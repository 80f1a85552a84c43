// Correct: the runtime answers that it knows no such memory.
int main() {
  float* v;
  cudaMalloc(&v, 4096);
  cudaFree(v);
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, v);
}
