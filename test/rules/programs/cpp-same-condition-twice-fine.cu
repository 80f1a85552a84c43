void process(const float *in, int n, bool onHost) {
  float *staging = nullptr;
  if (onHost) {
    cudaMalloc(&staging, n * sizeof(float));
    cudaMemcpy(staging, in, n * sizeof(float), cudaMemcpyHostToDevice);
  }
  if (onHost) cudaFree(staging);
}
