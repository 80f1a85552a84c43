__global__ void signal(volatile int *flag) { *flag = 1; }
int main() {
  volatile int *flag;
  cudaMallocHost((void **)&flag, sizeof(int));
  *flag = 0;
  signal<<<1, 1>>>(flag);
  while (!*flag) {}
  cudaFreeHost((void *)flag);
}
