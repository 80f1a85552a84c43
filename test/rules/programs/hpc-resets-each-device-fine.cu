int main() {
  int devices;
  cudaGetDeviceCount(&devices);
  float *v;
  cudaMalloc(&v, 4096);
  for (int device = 0; device < devices; device++) {
    cudaSetDevice(device);
    cudaDeviceReset();
  }
}
