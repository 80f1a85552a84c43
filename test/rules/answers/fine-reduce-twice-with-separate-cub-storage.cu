// Two storages take turns, so one barrier for every two reductions is enough.
#include <cuda_runtime.h>
#include <cstdio>
#include <cub/cub.cuh>

__global__ void moments(const int *in, int *out, int rows, int cols) {
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ Reduce::TempStorage temp[2];
    for (int r = 0; r < rows; r++) {
        int v = threadIdx.x < cols ? in[r * cols + threadIdx.x] : 0;
        int sum = Reduce(temp[0]).Sum(v);
        int squares = Reduce(temp[1]).Sum(v * v);
        if (threadIdx.x == 0) { out[2 * r] = sum; out[2 * r + 1] = squares; }
        __syncthreads();
    }
}
int main() {
    const int rows = 3, cols = 50;
    int *in, *out;
    cudaMallocManaged(&in, rows * cols * sizeof(int));
    cudaMallocManaged(&out, 2 * rows * sizeof(int));
    for (int i = 0; i < rows * cols; i++) in[i] = 2;
    moments<<<1, 64>>>(in, out, rows, cols);
    cudaDeviceSynchronize();
    bool ok = true;
    for (int r = 0; r < rows; r++) ok &= out[2 * r] == 100 && out[2 * r + 1] == 200;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
