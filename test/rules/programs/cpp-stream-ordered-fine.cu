__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void run(cudaStream_t s) {
  for (int i = 0; i < 100; i++) {
    int *v;
    cudaMallocAsync(&v, 256 * sizeof(int), s);
    fill<<<1, 256, 0, s>>>(v);
    cudaFreeAsync(v, s);
  }
}
