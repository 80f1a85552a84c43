#include <cuda_runtime.h>
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

__global__ void scanStep(const long long *from, long long *to, int distance, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i >= distance) to[i] = from[i] + from[i - distance];
    else to[i] = from[i];
}

int main() {
    const int n = 3000;
    std::vector<long long> values(n, 2), expected(n);
    std::partial_sum(values.begin(), values.end(), expected.begin());
    const size_t bytes = n * sizeof(long long);
    long long *from, *to;
    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    cudaMemcpy(from, values.data(), bytes, cudaMemcpyHostToDevice);
    for (int distance = 1; distance < n; distance *= 2) {
        scanStep<<<(n + 127) / 128, 128>>>(from, to, distance, n);
        std::swap(from, to);
    }
    cudaMemcpy(values.data(), from, bytes, cudaMemcpyDeviceToHost);
    std::cout << (values == expected ? "equal" : "different") << '\n';
    cudaFree(from);
    cudaFree(to);
}
