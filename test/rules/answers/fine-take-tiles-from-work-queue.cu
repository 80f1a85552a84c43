// Two blocks take tiles from a counter, last tile first, until the output is full.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void work(int *out, int n, int *next) {
    __shared__ int tile;
    int tiles = (n + blockDim.x - 1) / blockDim.x;
    for (;;) {
        if (threadIdx.x == 0) tile = tiles - 1 - atomicAdd(next, 1);
        __syncthreads();
        int t = tile;
        __syncthreads();
        if (t < 0) return;
        int i = t * blockDim.x + threadIdx.x;
        if (i < n) out[i] = 3 * i;
    }
}
int main() {
    const int n = 700;
    int *out, *next, h[n];
    cudaMalloc(&out, sizeof h);
    cudaMalloc(&next, sizeof(int));
    cudaMemset(next, 0, sizeof(int));
    work<<<2, 64>>>(out, n, next);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < n; i++) ok &= h[i] == 3 * i;
    cudaFree(out); cudaFree(next);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
