// Ends in the way that its argument names: crash, endless, launches or unawaited.
#include <cstdio>
#include <string>

__global__ void first(int* flag) { *flag = 1; }

__global__ void spin(volatile int* flag) {
  while (*flag) {}
}

__global__ void greet() { printf("hello\n"); }

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "";
  int* flag;
  cudaMalloc(&flag, sizeof *flag);
  first<<<1, 1>>>(flag);
  cudaDeviceSynchronize();
  printf("so far");
  if (ending == "crash") return *flag;  // crash
  if (ending == "endless") {
    spin<<<1, 1>>>(flag);
    cudaDeviceSynchronize();
  }
  while (ending == "launches") first<<<1, 1>>>(flag);
  cudaFree(flag);
  greet<<<1, 1>>>();  // unawaited
}
