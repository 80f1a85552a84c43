#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CHECK_CUDA(call) { cudaError_t err = call; if (err != cudaSuccess) { fprintf(stderr, "%s\n", cudaGetErrorString(err)); exit(EXIT_FAILURE); } }

__device__ void warpReduce(volatile int *sdata, int tid) {
    sdata[tid] += sdata[tid + 32]; sdata[tid] += sdata[tid + 16]; sdata[tid] += sdata[tid + 8];
    sdata[tid] += sdata[tid + 4]; sdata[tid] += sdata[tid + 2]; sdata[tid] += sdata[tid + 1];
}

template <unsigned blockSize>
__global__ void reduce(const int *g_in, int *g_out, unsigned n) {
    __shared__ int sdata[blockSize];
    unsigned tid = threadIdx.x, i = blockIdx.x * (blockSize * 2) + tid;
    int mine = i < n ? g_in[i] : 0;
    if (i + blockSize < n) mine += g_in[i + blockSize];
    sdata[tid] = mine;
    __syncthreads();
    for (unsigned s = blockSize / 2; s > 32; s >>= 1) {
        if (tid < s) sdata[tid] += sdata[tid + s];
        __syncthreads();
    }
    if (tid < 32) warpReduce(sdata, tid);
    if (tid == 0) g_out[blockIdx.x] = sdata[0];
}

int main() {
    const unsigned n = 10000, blocks = (n + 511) / 512;
    int *h = new int[n], *d_in, *d_partial, *d_total, total = 0;
    for (unsigned i = 0; i < n; i++) h[i] = i % 4;
    CHECK_CUDA(cudaMalloc(&d_in, n * sizeof(int)));
    CHECK_CUDA(cudaMalloc(&d_partial, blocks * sizeof(int)));
    CHECK_CUDA(cudaMalloc(&d_total, sizeof(int)));
    CHECK_CUDA(cudaMemcpy(d_in, h, n * sizeof(int), cudaMemcpyHostToDevice));
    reduce<256><<<blocks, 256>>>(d_in, d_partial, n);
    reduce<256><<<1, 256>>>(d_partial, d_total, blocks);
    CHECK_CUDA(cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost));
    printf("%d\n", total);
    cudaFree(d_in); cudaFree(d_partial); cudaFree(d_total);
    delete[] h;
}
