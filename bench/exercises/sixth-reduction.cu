#include <cuda_runtime.h>
#include <algorithm>
#include <climits>
#include <iostream>
#include <vector>
using namespace std;

class MaxFinder {
    int *d_values, *d_partial;
    int n, blocks;

public:
    static const int THREADS = 256;
    MaxFinder(const vector<int> &values);
    ~MaxFinder() {
        cudaFree(d_values);
        cudaFree(d_partial);
    }
    int run();
};

__global__ void maxKernel(const int *values, int *partial, int n) {
    __shared__ int best[MaxFinder::THREADS];
    unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
    best[tid] = i < n ? values[i] : INT_MIN;
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        if (tid % (2 * s) == 0) best[tid] = max(best[tid], best[tid + s]);
        __syncthreads();
    }
    if (tid == 0) partial[blockIdx.x] = best[0];
}

MaxFinder::MaxFinder(const vector<int> &values) : n(values.size()) {
    blocks = (n + THREADS - 1) / THREADS;
    cudaMalloc(&d_values, n * sizeof(int));
    cudaMalloc(&d_partial, blocks * sizeof(int));
    cudaMemcpy(d_values, &values[0], n * sizeof(int), cudaMemcpyHostToDevice);
}

int MaxFinder::run() {
    maxKernel<<<blocks, THREADS>>>(d_values, d_partial, n);
    vector<int> partial(blocks);
    cudaMemcpy(partial.data(), d_partial, blocks * sizeof(int), cudaMemcpyDeviceToHost);
    return *max_element(partial.begin(), partial.end());
}

int main() {
    vector<int> values(7777);
    generate(values.begin(), values.end(), rand);
    MaxFinder finder(values);
    cout << "max = " << finder.run() << endl;
}
