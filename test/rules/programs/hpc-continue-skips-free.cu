bool isEmpty(int frame);
void frames(int count) {
  for (int f = 0; f < count; f++) {
    float *d;
    cudaMalloc(&d, (f + 1) * sizeof(float));  // expect: memory-leak
    if (f % 3 == 1) continue;
    cudaFree(d);
  }
}
