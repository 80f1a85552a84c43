// A ballot picks the lanes that keep a value. Only the front of the output is written and read.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void keepThirds(int *out, int *count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    bool keep = i < n && i % 3 == 0;
    unsigned mask = __ballot_sync(~0u, keep);
    if (!keep) return;
    int leader = __ffs(mask) - 1, base;
    if (lane == leader) base = atomicAdd(count, __popc(mask));
    else base = 0;
    base = __shfl_sync(mask, base, leader);
    out[base + __popc(mask & ((1u << lane) - 1))] = i;
}
int main() {
    const int n = 301;
    int *out, *count, kept, h[n];
    cudaMalloc(&out, sizeof h);
    cudaMalloc(&count, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    keepThirds<<<(n + 63) / 64, 64>>>(out, count, n);
    cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDeviceToHost);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = kept == 101;
    for (int i = 0; i < kept; i++) ok &= h[i] % 3 == 0;
    cudaFree(out); cudaFree(count);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
