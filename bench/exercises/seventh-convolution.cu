#include <cuda_runtime.h>
#include <iostream>
#include <vector>

#define MASK 5
__constant__ int d_mask[MASK];

__global__ void convolve(const int *signal, int *result, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int start = i - MASK / 2;
    int total = 0;
    for (int j = 0; j < MASK; j++)
        if (start + j >= 0 && start + j < n) total += signal[start + j] * d_mask[j];
    result[i] = total;
}

class Filter {
public:
    Filter(const std::vector<int> &mask, int n) : n(n), bytes(n * sizeof(int)) {
        cudaMemcpyToSymbol(d_mask, mask.data(), mask.size() * sizeof(int));
        cudaMalloc(&in, bytes);
        cudaMalloc(&out, bytes);
    }
    ~Filter() {
        cudaFree(in);
        cudaFree(out);
    }
    std::vector<int> apply(const std::vector<int> &signal) {
        cudaMemcpy(in, signal.data(), bytes, cudaMemcpyHostToDevice);
        convolve<<<(n + 255) / 256, 256>>>(in, out, n);
        std::vector<int> result(n);
        cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost);
        return result;
    }

private:
    int n;
    size_t bytes;
    int *in, *out;
};

int main() {
    std::vector<int> signal(2000, 3), mask{1, 2, 3, 2, 1};
    Filter filter(mask, signal.size());
    auto result = filter.apply(signal);
    for (size_t i = 0; i < result.size(); i += 500) std::cout << result[i] << "\n";
}
