// Partial sums live in scratch memory that only the last block to finish reads.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__device__ unsigned finished = 0;
__global__ void sum(const int *in, int n, volatile int *scratch, int *total) {
    int i = blockIdx.x * 32 + threadIdx.x, v = i < n ? in[i] : 0;
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
    if (threadIdx.x) return;
    scratch[blockIdx.x] = v;
    __threadfence();
    if (atomicInc(&finished, gridDim.x - 1) != gridDim.x - 1) return;
    __threadfence();
    int s = 0;
    for (int b = 0; b < gridDim.x; b++) s += scratch[b];
    *total = s;
}
int main() {
    const int n = 333, blocks = (n + 31) / 32;
    std::vector<int> h(n, 2);
    int *in, *scratch, *total, got;
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&scratch, blocks * sizeof(int));
    cudaMalloc(&total, sizeof(int));
    cudaMemcpy(in, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    sum<<<blocks, 32>>>(in, n, scratch, total);
    cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
    bool ok = got == 2 * n;
    cudaFree(in); cudaFree(scratch); cudaFree(total);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
