#include <stdio.h>
__global__ void hello(int a，int b) {  // expect: fullwidth-character
  printf(“hi”);  // expect: fullwidth-character
}
int main() {
  hello<<<1, 1>>>（1, 2）;  // expect: fullwidth-character
  cudaDeviceSynchronize();
}
