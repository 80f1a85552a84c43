#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

__global__ void wave(float *a, int offset) {
    int i = offset + threadIdx.x + blockIdx.x * blockDim.x;
    a[i] += sinf(i) * sinf(i) + cosf(i) * cosf(i);
}

int main() {
    const int blockSize = 256, nStreams = 4, n = 8 * blockSize * nStreams;
    const int streamSize = n / nStreams, streamBytes = streamSize * sizeof(float);
    float *a, *d_a;
    cudaMallocHost((void **)&a, n * sizeof(float));
    cudaMalloc((void **)&d_a, n * sizeof(float));
    memset(a, 0, n * sizeof(float));
    cudaStream_t stream[nStreams];
    for (int i = 0; i < nStreams; ++i) cudaStreamCreate(&stream[i]);
    for (int i = 0; i < nStreams; ++i) {
        int offset = i * streamSize;
        cudaMemcpyAsync(&d_a[offset], &a[offset], streamBytes, cudaMemcpyHostToDevice, stream[i]);
        wave<<<streamSize / blockSize, blockSize, 0, stream[i]>>>(d_a, offset);
        cudaMemcpyAsync(&a[offset], &d_a[offset], streamBytes, cudaMemcpyDeviceToHost, stream[i]);
    }
    cudaDeviceSynchronize();
    float worst = 0;
    for (int i = 0; i < n; i++) worst = fmaxf(worst, fabsf(a[i] - 1.0f));
    printf("%.3f\n", worst);
    for (int i = 0; i < nStreams; ++i) cudaStreamDestroy(stream[i]);
    cudaFree(d_a);
    cudaFreeHost(a);
}
