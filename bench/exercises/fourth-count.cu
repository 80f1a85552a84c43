#include <cstdio>

__device__ int d_count;
__device__ float d_largest;

__global__ void countPositive(const float *v, int n) {
    __shared__ int inBlock;
    if (threadIdx.x == 0) inBlock = 0;
    __syncthreads();
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n && v[i] > 0) atomicAdd(&inBlock, 1);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(&d_count, inBlock);
}

__global__ void compact(const float *v, float *kept, int *next, int n) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n && v[i] > 0) kept[atomicAdd(next, 1)] = v[i];
}

int main() {
    const int n = 3000;
    float *v;
    cudaMallocManaged(&v, n * sizeof(float));
    for (int i = 0; i < n; i++) v[i] = i % 3 - 1;
    countPositive<<<(n + 255) / 256, 256>>>(v, n);
    int count = 0;
    cudaMemcpyFromSymbol(&count, d_count, sizeof(int));
    float *kept;
    int *next;
    cudaMallocManaged(&kept, n * sizeof(float));
    cudaMalloc(&next, sizeof(int));
    cudaMemset(next, 0, sizeof(int));
    compact<<<(n + 255) / 256, 256>>>(v, kept, next, n);
    cudaDeviceSynchronize();
    printf("%d, first %f\n", count, kept[0]);
    cudaFree(v);
    cudaFree(kept);
    cudaFree(next);
}
