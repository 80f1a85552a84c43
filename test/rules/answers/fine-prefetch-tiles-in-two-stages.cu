// The next tile is in flight while this one is read. Threads read only their own slots, so no barrier is needed.
#include <cuda_runtime.h>
#include <cstdio>
#include <cuda_pipeline.h>

__global__ void columnSums(const int *in, int *out, int rows, int cols) {
    __shared__ int stage[2][64];
    int t = threadIdx.x;
    if (t >= cols) return;
    __pipeline_memcpy_async(&stage[0][t], in + t, sizeof(int));
    __pipeline_commit();
    int sum = 0;
    for (int r = 0; r < rows; r++) {
        if (r + 1 < rows) __pipeline_memcpy_async(&stage[(r + 1) & 1][t], in + (r + 1) * cols + t, sizeof(int));
        __pipeline_commit();  // the last group is empty
        __pipeline_wait_prior(1);
        sum += stage[r & 1][t];
    }
    out[t] = sum;
}
int main() {
    const int rows = 5, cols = 50;
    int *in, *out;
    cudaMallocManaged(&in, rows * cols * sizeof(int));
    cudaMallocManaged(&out, cols * sizeof(int));
    for (int i = 0; i < rows * cols; i++) in[i] = i / cols;
    columnSums<<<1, 64>>>(in, out, rows, cols);
    cudaDeviceSynchronize();
    bool ok = true;
    for (int c = 0; c < cols; c++) ok &= out[c] == 10;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
