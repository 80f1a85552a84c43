// A reduction and a scan share storage in a union, with a barrier between them.
#include <cuda_runtime.h>
#include <cstdio>
#include <cub/cub.cuh>

__global__ void remaining(const int *in, int *out, int n) {
    using Reduce = cub::BlockReduce<int, 64>;
    using Scan = cub::BlockScan<int, 64>;
    __shared__ union { Reduce::TempStorage reduce; Scan::TempStorage scan; } temp;
    __shared__ int total;
    int v = threadIdx.x < n ? in[threadIdx.x] : 0;
    int sum = Reduce(temp.reduce).Sum(v);
    if (threadIdx.x == 0) total = sum;
    __syncthreads();
    int before;
    Scan(temp.scan).ExclusiveSum(v, before);
    if (threadIdx.x < n) out[threadIdx.x] = total - before;
}
int main() {
    const int n = 55;
    int *in, *out;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) in[i] = 1;
    remaining<<<1, 64>>>(in, out, n);
    cudaDeviceSynchronize();
    bool ok = true;
    for (int i = 0; i < n; i++) ok &= out[i] == n - i;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
