// Each group of eight lanes has its own mask, and spare groups leave early.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void rowSums(const int *m, int *out, int rows, int cols) {
    int r = (blockIdx.x * blockDim.x + threadIdx.x) / 8, sub = threadIdx.x & 7;
    if (r >= rows) return;
    unsigned mask = 0xffu << (threadIdx.x & 24);
    int v = 0;
    for (int c = sub; c < cols; c += 8) v += m[r * cols + c];
    for (int d = 4; d; d /= 2) v += __shfl_xor_sync(mask, v, d, 8);
    if (sub == 0) out[r] = v;
}
int main() {
    const int rows = 13, cols = 21;
    int *m, *out;
    cudaMallocManaged(&m, rows * cols * sizeof(int));
    cudaMallocManaged(&out, rows * sizeof(int));
    for (int i = 0; i < rows * cols; i++) m[i] = i / cols;
    rowSums<<<2, 64>>>(m, out, rows, cols);
    cudaDeviceSynchronize();
    bool ok = true;
    for (int r = 0; r < rows; r++) ok &= out[r] == r * cols;
    cudaFree(m); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
