__global__ void iterate(float *u, float *residual) { atomicAdd(residual, u[threadIdx.x] *= .5f); }
void solve(float *u) {
  float *residual;
  cudaMallocManaged(&residual, sizeof(float));
  for (int it = 0; it < 1000; it++) {
    *residual = 0;
    iterate<<<1, 256>>>(u, residual);
    cudaDeviceSynchronize();
    if (*residual < 1e-6f) break;
  }
  cudaFree(residual);
}
