// One workspace serves a scan and then a reduction in the same stream.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>
#include <algorithm>
#include <cub/cub.cuh>

int main() {
    const int n = 300;
    std::vector<int> h(n, 1);
    int *in, *scanned, *total, got;
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&scanned, n * sizeof(int));
    cudaMalloc(&total, sizeof(int));
    cudaMemcpy(in, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    size_t a = 0, b = 0;
    cub::DeviceScan::InclusiveSum(nullptr, a, in, scanned, n);
    cub::DeviceReduce::Sum(nullptr, b, scanned, total, n);
    void *temp;
    cudaMalloc(&temp, std::max(a, b));
    cub::DeviceScan::InclusiveSum(temp, a, in, scanned, n);
    cub::DeviceReduce::Sum(temp, b, scanned, total, n);
    cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
    bool ok = got == n * (n + 1) / 2;
    cudaFree(in); cudaFree(scanned); cudaFree(total); cudaFree(temp);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
