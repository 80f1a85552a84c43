__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void run(cudaStream_t s) {
  int *v;
  cudaMallocAsync(&v, 256 * sizeof(int), s);
  int *view = v + 128;
  cudaFreeAsync(v, s);
  fill<<<1, 128, 0, s>>>(view);  // expect: use-after-free
}
