#include <cstdlib>
#define CHECK(call)              \
  if ((call) != cudaSuccess) {   \
    cudaDeviceReset();           \
    exit(1);                     \
  }
int main() {
  float *a, *b, *c;
  CHECK(cudaMalloc(&a, 400));
  CHECK(cudaMalloc(&b, 400));
  CHECK(cudaMalloc(&c, 400));  // expect: memory-leak
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
}
