__global__ void pass(const unsigned* from, unsigned* to, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + 1;
}

void passes(unsigned* result, int n) {
  unsigned* scratch;
  cudaMalloc(&scratch, n * sizeof(unsigned));  // allow: memory-leak
  cudaMemset(scratch, 0, n * sizeof(unsigned));
  for (int bit = 0; bit < 31; bit++) {
    pass<<<(n + 255) / 256, 256>>>(scratch, result, n);
    std::swap(scratch, result);
  }
  cudaFree(scratch);
}

int main() {
  unsigned* keys;
  cudaMalloc(&keys, 1000 * sizeof(unsigned));
  passes(keys, 1000);
  cudaFree(keys);  // expect: double-free
}
