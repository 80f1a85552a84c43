#include <cstdlib>
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main() {
  int *plain = (int *)malloc(4096), *pinned, *alias;
  cudaHostRegister(plain, 4096, cudaHostRegisterMapped);
  cudaHostAlloc(&pinned, 4096, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&alias, pinned, 0);
  fill<<<1, 1024>>>(plain);
  fill<<<1, 1024>>>(alias);
  cudaDeviceSynchronize();
  int sum = plain[0] + pinned[0];
  cudaHostUnregister(plain);
  free(plain);
  cudaFreeHost(pinned);
  return sum;
}
