__global__ void work(volatile int* progress) {
  for (int step = 1; step <= 3; step++) *progress = step;
}

int main() {
  int* progress;
  cudaMallocHost(&progress, sizeof(int));
  *progress = 0;
  work<<<1, 1>>>(progress);
  while (*progress < 3);
  printf("%d\n", *progress);
  cudaDeviceSynchronize();
  cudaFreeHost(progress);
}
