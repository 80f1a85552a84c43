// Inclusive scan: scan each block, scan the block sums, add them back.
#include <cuda_runtime.h>
#include <iostream>
#include <numeric>
#include <vector>

constexpr int SECTION = 128;

__device__ void scanShared(int *buf) {
    int t = threadIdx.x;
    for (int stride = 1; stride < SECTION; stride *= 2) {
        __syncthreads();
        int add = t >= stride ? buf[t - stride] : 0;
        __syncthreads();
        buf[t] += add;
    }
}

__global__ void scanBlocks(const int *in, int *out, int *sums, int n) {
    __shared__ int part[SECTION];
    int i = blockIdx.x * SECTION + threadIdx.x;
    part[threadIdx.x] = i < n ? in[i] : 0;
    scanShared(part);
    if (i < n) out[i] = part[threadIdx.x];
    if (threadIdx.x == SECTION - 1) sums[blockIdx.x] = part[SECTION - 1];
}

__global__ void scanSums(int *sums, int count) {
    __shared__ int all[SECTION];
    all[threadIdx.x] = threadIdx.x < count ? sums[threadIdx.x] : 0;
    scanShared(all);
    if (threadIdx.x < count) sums[threadIdx.x] = all[threadIdx.x];
}

__global__ void addSums(int *out, const int *sums, int n) {
    int j = blockIdx.x * SECTION + threadIdx.x;
    if (blockIdx.x > 0 && j < n) out[j] += sums[blockIdx.x - 1];
}

static int *deviceInts(int count) {
    int *p = nullptr;
    cudaMalloc(&p, count * sizeof(int));
    return p;
}

int main() {
    const int n = 1111;
    const int blocks = (n + SECTION - 1) / SECTION;
    std::vector<int> input(n), result(n), want(n);
    for (int k = 0; k < n; k++) input[k] = k % 9 + 1;
    std::partial_sum(input.begin(), input.end(), want.begin());

    int *dIn = deviceInts(n), *dOut = deviceInts(n), *dSums = deviceInts(blocks);
    cudaMemcpy(dIn, input.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    scanBlocks<<<blocks, SECTION>>>(dIn, dOut, dSums, n);
    scanSums<<<1, SECTION>>>(dSums, blocks);
    addSums<<<blocks, SECTION>>>(dOut, dSums, n);
    cudaMemcpy(result.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dOut);
    cudaFree(dSums);

    bool same = result == want;
    std::cout << (same ? "PASS" : "FAIL") << "\n";
    return same ? 0 : 1;
}
