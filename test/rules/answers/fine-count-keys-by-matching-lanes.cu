// Lanes in range match their keys, and one lane for each key does the atomic.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void count(int *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned active = __ballot_sync(~0u, i < n);
    if (i < n) {
        int key = i % 5;
        unsigned peers = __match_any_sync(active, key);
        if ((threadIdx.x & 31) == __ffs(peers) - 1) atomicAdd(&bins[key], __popc(peers));
        __syncwarp(active);
    }
}
int main() {
    int *bins, h[5];
    cudaMalloc(&bins, sizeof h);
    cudaMemset(bins, 0, sizeof h);
    count<<<2, 64>>>(bins, 75);
    cudaMemcpy(h, bins, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int v : h) ok &= v == 15;
    cudaFree(bins);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
