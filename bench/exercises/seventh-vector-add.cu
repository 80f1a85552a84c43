#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void addKernel(int *c, const int *a, const int *b, unsigned size) {
    unsigned i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < size) c[i] = a[i] + b[i];
}

cudaError_t addWithCuda(int *c, const int *a, const int *b, unsigned size) {
    int *dev_a = 0, *dev_b = 0, *dev_c = 0;
    cudaError_t status = cudaMalloc((void **)&dev_c, size * sizeof(int));
    if (status != cudaSuccess) goto Error;
    status = cudaMalloc((void **)&dev_a, size * sizeof(int));
    if (status != cudaSuccess) goto Error;
    status = cudaMalloc((void **)&dev_b, size * sizeof(int));
    if (status != cudaSuccess) goto Error;
    status = cudaMemcpy(dev_a, a, size * sizeof(int), cudaMemcpyHostToDevice);
    if (status != cudaSuccess) goto Error;
    status = cudaMemcpy(dev_b, b, size * sizeof(int), cudaMemcpyHostToDevice);
    if (status != cudaSuccess) goto Error;
    addKernel<<<(size + 511) / 512, 512>>>(dev_c, dev_a, dev_b, size);
    status = cudaGetLastError();
    if (status != cudaSuccess) goto Error;
    status = cudaMemcpy(c, dev_c, size * sizeof(int), cudaMemcpyDeviceToHost);
Error:
    cudaFree(dev_c);
    cudaFree(dev_a);
    cudaFree(dev_b);
    return status;
}

int main() {
    const int count = 1500;
    int a[count], b[count], c[count] = {0};
    for (int i = 0; i < count; i++) {
        a[i] = i;
        b[i] = 10 * i;
    }
    if (addWithCuda(c, a, b, count) != cudaSuccess) return 1;
    printf("%d %d %d\n", c[0], c[1], c[count - 1]);
    return 0;
}
