__global__ void step(float *u, const float *k) { u[threadIdx.x] *= k[threadIdx.x]; }
void evolve(float *u, const float *hostTable, int steps) {
  float *k;
  cudaMalloc(&k, 256 * sizeof(float));
  int t = 0;
  while (t++ < steps) {
    cudaMemcpy(k, hostTable, 256 * sizeof(float), cudaMemcpyHostToDevice);  // expect: transfer-in-loop
    step<<<1, 256>>>(u, k);
  }
  cudaFree(k);
}
