// Only as many shared slots as there are warps are written and read.
#include <cuda_runtime.h>
#include <cstdio>
#include <climits>

__device__ int warpMax(int v) {
    for (int d = 16; d; d /= 2) v = max(v, __shfl_xor_sync(~0u, v, d));
    return v;
}
__global__ void blockMax(const int *in, int *out, int n) {
    __shared__ int slots[32];
    int v = INT_MIN;
    for (int i = threadIdx.x; i < n; i += blockDim.x) v = max(v, in[i]);
    v = warpMax(v);
    if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    v = warpMax(threadIdx.x < blockDim.x / 32 ? slots[threadIdx.x] : INT_MIN);
    if (threadIdx.x == 0) *out = v;
}
int main() {
    const int n = 500;
    int *d;
    cudaMallocManaged(&d, (n + 1) * sizeof(int));
    for (int i = 0; i < n; i++) d[i] = i * 7 % 311;
    blockMax<<<1, 96>>>(d, d + n, n);
    cudaDeviceSynchronize();
    bool ok = d[n] == 310;
    cudaFree(d);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
