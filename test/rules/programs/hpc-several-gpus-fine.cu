int main() {
  int count;
  cudaGetDeviceCount(&count);
  float **parts = new float *[count];
  for (int g = 0; g < count; g++) {
    cudaSetDevice(g);
    cudaMalloc(&parts[g], 1 << 20);
  }
  for (int g = 0; g < count; g++) {
    cudaSetDevice(g);
    cudaDeviceSynchronize();
  }
  for (int g = count - 1; g >= 0; g--) cudaFree(parts[g]);
  delete[] parts;
}
