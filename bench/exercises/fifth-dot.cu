#include <stdio.h>
#define imin(a, b) (a < b ? a : b)
const int N = 33 * 1024;
const int threadsPerBlock = 256;
const int blocksPerGrid = imin(32, (N + threadsPerBlock - 1) / threadsPerBlock);

__global__ void dot(float *a, float *b, float *c) {
    __shared__ float cache[threadsPerBlock];
    int tid = threadIdx.x + blockIdx.x * blockDim.x;
    int mine = threadIdx.x;
    float temp = 0;
    while (tid < N) {
        temp += a[tid] * b[tid];
        tid += blockDim.x * gridDim.x;
    }
    cache[mine] = temp;
    __syncthreads();
    int i = blockDim.x / 2;
    while (i != 0) {
        if (mine < i) cache[mine] += cache[mine + i];
        __syncthreads();
        i /= 2;
    }
    if (mine == 0) c[blockIdx.x] = cache[0];
}

float a[N], b[N], partial[blocksPerGrid];

int main() {
    float *dev_a, *dev_b, *dev_partial;
    for (int i = 0; i < N; i++) { a[i] = i; b[i] = 2 * i; }
    cudaMalloc(&dev_a, sizeof(a));
    cudaMalloc(&dev_b, sizeof(b));
    cudaMalloc(&dev_partial, sizeof(partial));
    cudaMemcpy(dev_a, a, sizeof(a), cudaMemcpyHostToDevice);
    cudaMemcpy(dev_b, b, sizeof(b), cudaMemcpyHostToDevice);
    dot<<<blocksPerGrid, threadsPerBlock>>>(dev_a, dev_b, dev_partial);
    cudaMemcpy(partial, dev_partial, sizeof(partial), cudaMemcpyDeviceToHost);
    float c = 0;
    for (int i = 0; i < blocksPerGrid; i++) c += partial[i];
    printf("%g\n", c);
    cudaFree(dev_a); cudaFree(dev_b); cudaFree(dev_partial);
}
