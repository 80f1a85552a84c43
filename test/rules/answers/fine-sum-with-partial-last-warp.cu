// A block of 48 threads. The mask names just the lanes that exist.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void sum(int *total) {
    int lane = threadIdx.x & 31, lanes = min(32, (int)(blockDim.x - (threadIdx.x - lane)));
    unsigned mask = lanes == 32 ? ~0u : (1u << lanes) - 1;
    int v = threadIdx.x;
    for (int d = 16; d; d /= 2) {
        int other = __shfl_down_sync(mask, v, d);
        if (lane + d < lanes) v += other;  // values from absent lanes are dropped
    }
    if (lane == 0) atomicAdd(total, v);
}
int main() {
    int *total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    sum<<<1, 48>>>(total);
    cudaDeviceSynchronize();
    bool ok = *total == 48 * 47 / 2;
    cudaFree(total);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
