#include <stdio.h>
__global__ void addKernel(int *c, const int *a) { c[threadIdx.x] = a[threadIdx.x] + 1; }
cudaError_t addOne(int *c, const int *a, unsigned size) {
  int *dev_a = 0, *dev_c = 0;
  cudaError_t status = cudaMalloc((void **)&dev_c, size * sizeof(int));
  if (status != cudaSuccess) goto Error;
  status = cudaMalloc((void **)&dev_a, size * sizeof(int));
  if (status != cudaSuccess) {
    fprintf(stderr, "no memory");
    goto Error;
  }
  status = cudaMemcpy(dev_a, a, size * sizeof(int), cudaMemcpyHostToDevice);
  if (status != cudaSuccess) goto Error;
  addKernel<<<1, size>>>(dev_c, dev_a);
  status = cudaMemcpy(c, dev_c, size * sizeof(int), cudaMemcpyDeviceToHost);
Error:
  cudaFree(dev_c);
  cudaFree(dev_a);
  return status;
}
