__global__ void histogram(const unsigned char *text, int n, unsigned *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bins[text[i]]++;  // expect: global-race
}
int main() {
  unsigned char *text;
  unsigned *bins;
  cudaMalloc(&text, 1 << 20);
  cudaMalloc(&bins, 256 * sizeof(unsigned));
  histogram<<<4096, 256>>>(text, 1 << 20, bins);
  cudaFree(text);
  cudaFree(bins);
}
