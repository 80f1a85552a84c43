__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main() {
  int *d;
  for (int i = 0; i < 10; i++) {
    cudaMalloc(&d, 128);  // expect: memory-leak
    fill<<<1, 32>>>(d);
  }
  cudaFree(d);
}
