// Symbols are filled in parts, through their address, and with a device pointer.
#include <cuda_runtime.h>
#include <cstdio>

__constant__ int weights[8];
__device__ int total;
__device__ int *target;
__global__ void weigh() {
    if (threadIdx.x >= 8) return;
    target[threadIdx.x] = weights[threadIdx.x];
    atomicAdd(&total, weights[threadIdx.x]);
}
template <class T, class U> void upload(T &symbol, const U &value, size_t offset = 0) {
    cudaMemcpyToSymbol(symbol, &value, sizeof value, offset);
}
int main() {
    const int low[4] = {1, 2, 3, 4}, high[4] = {5, 6, 7, 8};
    int *d, got, last;
    void *address;
    cudaMalloc(&d, 8 * sizeof(int));
    upload(weights, low);
    upload(weights, high, sizeof low);
    upload(target, d);
    cudaGetSymbolAddress(&address, total);
    cudaMemset(address, 0, sizeof(int));
    weigh<<<1, 32>>>();
    cudaMemcpyFromSymbol(&got, total, sizeof got);
    cudaMemcpy(&last, d + 7, sizeof last, cudaMemcpyDeviceToHost);
    bool ok = got == 36 && last == 8;
    cudaFree(d);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
