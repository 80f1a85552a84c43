__global__ void step(float *u, float *scratch) { scratch[threadIdx.x] = u[threadIdx.x]++; }
static void advance(float *u) {
  float *scratch;
  cudaMalloc(&scratch, 512 * sizeof(float));  // expect: allocation-in-loop
  step<<<1, 512>>>(u, scratch);
  cudaFree(scratch);
}
void evolve(float *u) {
  for (int t = 0; t < 1000; t++) advance(u);
}
