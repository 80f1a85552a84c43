#include <cuda_runtime.h>
#include <iostream>
#include <string>
#include <vector>

const int BINS = 26;

__global__ void countLetters(const char *text, int length, unsigned int *counts) {
    __shared__ unsigned int local[BINS];
    if (threadIdx.x < BINS) local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += blockDim.x * gridDim.x) {
        int bin = text[i] - 'a';
        if (bin >= 0 && bin < BINS) atomicAdd(&local[bin], 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

int main() {
    std::string text;
    for (int i = 0; i < 100; i++) text += "the quick brown fox jumps over the lazy dog ";
    char *d_text;
    unsigned int *d_counts;
    cudaMalloc((void **)&d_text, text.size());
    cudaMalloc((void **)&d_counts, BINS * sizeof(unsigned int));
    cudaMemcpy(d_text, text.c_str(), text.size(), cudaMemcpyHostToDevice);
    cudaMemset(d_counts, 0, BINS * sizeof(unsigned int));
    countLetters<<<4, 256>>>(d_text, text.size(), d_counts);
    std::vector<unsigned int> counts(BINS);
    cudaMemcpy(counts.data(), d_counts, BINS * sizeof(unsigned int), cudaMemcpyDeviceToHost);
    for (int b = 0; b < BINS; b++) std::cout << char('a' + b) << ": " << counts[b] << "\n";
    cudaFree(d_text);
    cudaFree(d_counts);
}
