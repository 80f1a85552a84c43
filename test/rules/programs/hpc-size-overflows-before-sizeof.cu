int main() {
  int nx = 2048, ny = 2048, nz = 1024;
  float *f;
  cudaMalloc(&f, nx * ny * nz * sizeof(float));  // expect: index-overflow
  cudaFree(f);
}
