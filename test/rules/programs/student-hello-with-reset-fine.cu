#include <stdio.h>
__global__ void hello() { printf("你好，GPU；（%d）\n", threadIdx.x); }  // 打印，然后返回。
int main() {
  hello<<<1, 10>>>();
  cudaDeviceReset();
  return 0;
}
