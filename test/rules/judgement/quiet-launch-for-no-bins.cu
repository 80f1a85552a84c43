__global__ void count(int* bins, int n) {
  extern __shared__ int own[];
  if (threadIdx.x == 0) own[0] = 0;
  if (threadIdx.x < n) bins[threadIdx.x] = 1;
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 32;
  if (n > 32) return 1;
  int* bins;
  cudaMalloc(&bins, n * sizeof(int));
  int bytes = n * sizeof(int);
  if (bytes > 0) count<<<1, 32, bytes>>>(bins, n);
  else count<<<1, 32>>>(bins, n);
  cudaFree(bins);
}
