#include <cstdio>
#include <vector>
#include <algorithm>

__global__ void oddEven(int *v, int n, int phase) {
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + phase % 2;
    if (i + 1 < n && v[i] > v[i + 1]) {
        int t = v[i];
        v[i] = v[i + 1];
        v[i + 1] = t;
    }
}

int main() {
    std::vector<int> v = {9, 4, 7, 1, 8, 2, 6, 3, 5, 0};
    int n = v.size(), *d;
    cudaMalloc(&d, n * sizeof(int));
    cudaMemcpy(d, v.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    for (int phase = 0; phase < n; phase++) oddEven<<<1, 32>>>(d, n, phase);
    cudaMemcpy(v.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
    puts(std::is_sorted(v.begin(), v.end()) ? "sorted" : "not sorted");
    cudaFree(d);
}
