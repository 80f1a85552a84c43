// Only the lower triangle of a square matrix is written, and only that is read.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void distances(int *d, int n) {
    if (blockIdx.x > blockIdx.y) return;
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < n && c <= r) d[r * n + c] = r - c;
}
__global__ void rowSums(const int *d, int *sums, int n) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= n) return;
    int s = 0;
    for (int c = 0; c <= r; c++) s += d[r * n + c]; // allow: uncoalesced-access
    sums[r] = s;
}
int main() {
    const int n = 29;
    int *d, *sums, h[n];
    cudaMalloc(&d, n * n * sizeof(int));
    cudaMalloc(&sums, sizeof h);
    distances<<<dim3(4, 4), dim3(8, 8)>>>(d, n);
    rowSums<<<1, 32>>>(d, sums, n);
    cudaMemcpy(h, sums, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int r = 0; r < n; r++) ok &= h[r] == r * (r + 1) / 2;
    cudaFree(d); cudaFree(sums);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
