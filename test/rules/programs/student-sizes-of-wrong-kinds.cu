int main() {
  int n = 1000, *costs, *counts;
  cudaDeviceProp *devices;
  cudaMalloc(&costs, n * sizeof(bool));  // expect: size-mismatch
  cudaMalloc(&devices, n * sizeof(cudaDeviceProp *));  // expect: size-mismatch
  cudaMalloc(&counts, n * sizeof(int));
  cudaMemset(counts, n * sizeof(int), 0);  // expect: size-mismatch
  cudaFree(costs);
  cudaFree(devices);
  cudaFree(counts);
}
