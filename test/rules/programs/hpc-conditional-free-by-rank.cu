void exchange(int rank, int n) {
  double *send, *receive;
  cudaMalloc(&send, n * sizeof(double));
  cudaMalloc(&receive, n * sizeof(double));  // expect: memory-leak
  if (rank == 0) cudaFree(receive);
  cudaFree(send);
}
