int main() {
  float *d;
  cudaMalloc(&d, 4096);
  cudaMemset(d, 0, 4096);
  cudaDeviceReset();
}
