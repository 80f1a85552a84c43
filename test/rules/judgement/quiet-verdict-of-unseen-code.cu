bool wentWell(cudaError_t status, const char* what);
bool ready();
bool clear(size_t bytes) {
  void* p;
  if (!wentWell(cudaMalloc(&p, bytes), "allocation")) return false;
  cudaMemset(p, 0, bytes);
  cudaFree(p);
  return true;
}
bool forgetful(size_t bytes) {
  void* p;
  if (!wentWell(cudaMalloc(&p, bytes), "allocation")) return false; // expect: memory-leak
  if (!wentWell(cudaMemset(p, 0, bytes), "fill")) return false;
  cudaFree(p);
  return true;
}
bool byLastError(size_t bytes) {
  void* p;
  cudaMalloc(&p, bytes);
  if (cudaGetLastError() != cudaSuccess) {
    fprintf(stderr, "no memory\n");
    return false;
  }
  cudaFree(p);
  return true;
}
