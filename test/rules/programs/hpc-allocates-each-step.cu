__global__ void step(float *v) { v[threadIdx.x] = 0; }
int main() {
  float *v;
  for (int t = 0; t < 500; t++) {
    cudaMalloc(&v, 1024);  // expect: memory-leak
    step<<<1, 256>>>(v);
  }
  cudaFree(v);
}
