#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUM_BINS 1024
#define N 20000

__global__ void histogram(const unsigned *input, unsigned *bins, int n) {
    __shared__ unsigned priv[NUM_BINS];
    for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x) priv[b] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&priv[input[i] % NUM_BINS], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x)
        if (priv[b] > 0) atomicAdd(&bins[b], priv[b]);
}

__global__ void saturate(unsigned *bins) {
    int b = blockIdx.x * blockDim.x + threadIdx.x;
    if (b < NUM_BINS && bins[b] > 127) bins[b] = 127;
}

int main() {
    static unsigned input[N];
    unsigned bins[NUM_BINS], expected[NUM_BINS] = {0};
    for (int i = 0; i < N; i++) {
        input[i] = rand() % 5000;
        if (expected[input[i] % NUM_BINS] < 127) expected[input[i] % NUM_BINS]++;
    }
    unsigned *deviceInput, *deviceBins;
    cudaMalloc(&deviceInput, sizeof(input));
    cudaMalloc(&deviceBins, sizeof(bins));
    cudaMemcpy(deviceInput, input, sizeof(input), cudaMemcpyHostToDevice);
    cudaMemset(deviceBins, 0, sizeof(bins));
    histogram<<<(N - 1) / 256 + 1, 256>>>(deviceInput, deviceBins, N);
    saturate<<<NUM_BINS / 256, 256>>>(deviceBins);
    cudaMemcpy(bins, deviceBins, sizeof(bins), cudaMemcpyDeviceToHost);
    puts(memcmp(bins, expected, sizeof(bins)) == 0 ? "correct" : "wrong");
    cudaFree(deviceInput);
    cudaFree(deviceBins);
}
