// Inclusive prefix sum. 1 <= N <= 250000. input and output are device pointers.
#include <cuda_runtime.h>

#define BLOCK 512

__global__ void scanBlocks(const float *in, float *out, float *totals, int n) {
    __shared__ float s[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    s[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int d = 1; d < BLOCK; d <<= 1) {
        float left = t >= d ? s[t - d] : 0.0f;
        __syncthreads();
        s[t] += left;
        __syncthreads();
    }
    if (i < n) out[i] = s[t];
    if (totals != nullptr && t == BLOCK - 1) totals[blockIdx.x] = s[t];
}

__global__ void addOffsets(float *out, const float *offsets, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += offsets[blockIdx.x - 1];
}

extern "C" void solve(const float *input, float *output, int N) {
    int blocks = (N + BLOCK - 1) / BLOCK;
    float *totals, *offsets;
    cudaMalloc(&totals, blocks * sizeof(float));
    cudaMalloc(&offsets, blocks * sizeof(float));
    scanBlocks<<<blocks, BLOCK>>>(input, output, totals, N);
    scanBlocks<<<1, BLOCK>>>(totals, offsets, nullptr, blocks);
    addOffsets<<<blocks, BLOCK>>>(output, offsets, N);
    cudaDeviceSynchronize();
    cudaFree(totals);
    cudaFree(offsets);
}
