#define TRY(call) do { cudaError_t e = (call); if (e != cudaSuccess) return e; } while (0)
cudaError_t roundTrip(float *host, size_t bytes) {
  float *d;
  TRY(cudaMalloc(&d, bytes));  // expect: memory-leak
  TRY(cudaMemcpy(d, host, bytes, cudaMemcpyHostToDevice));
  TRY(cudaFree(d));
  return cudaSuccess;
}
