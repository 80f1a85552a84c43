// Histogram of bytes with shared bins. Each of two streams counts one part.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int BINS = 256;

__global__ void histogram(const unsigned char *data, int n, unsigned *bins) {
    __shared__ unsigned local[BINS];
    for (int b = threadIdx.x; b < BINS; b += blockDim.x) local[b] = 0;
    __syncthreads();
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        atomicAdd(&local[data[i]], 1u);
    __syncthreads();
    for (int b = threadIdx.x; b < BINS; b += blockDim.x) atomicAdd(&bins[b], local[b]);
}

int main() {
    const int n = 3001, half = (n + 1) / 2;
    unsigned char *h_data, *d_data;
    unsigned *h_bins, *d_bins;
    cudaMallocHost(&h_data, n);
    cudaMallocHost(&h_bins, BINS * sizeof(unsigned));
    cudaMalloc(&d_data, n);
    cudaMalloc(&d_bins, BINS * sizeof(unsigned));
    unsigned want[BINS] = {0}, seed = 7;
    for (int i = 0; i < n; i++) {
        seed = seed * 1664525u + 1013904223u;
        h_data[i] = seed >> 24;
        want[h_data[i]]++;
    }

    cudaStream_t streams[2];
    for (int s = 0; s < 2; s++) cudaStreamCreate(&streams[s]);
    cudaMemset(d_bins, 0, BINS * sizeof(unsigned));
    for (int s = 0; s < 2; s++) {
        int offset = s * half;
        int count = s == 0 ? half : n - half;
        cudaMemcpyAsync(d_data + offset, h_data + offset, count, cudaMemcpyHostToDevice, streams[s]);
        histogram<<<3, 128, 0, streams[s]>>>(d_data + offset, count, d_bins);
    }
    cudaStreamSynchronize(streams[1]);
    cudaMemcpyAsync(h_bins, d_bins, BINS * sizeof(unsigned), cudaMemcpyDeviceToHost, streams[0]);
    cudaStreamSynchronize(streams[0]);

    int wrong = 0;
    for (int b = 0; b < BINS; b++) wrong += h_bins[b] != want[b];
    printf(wrong ? "FAIL\n" : "PASS\n");

    for (int s = 0; s < 2; s++) cudaStreamDestroy(streams[s]);
    cudaFree(d_data);
    cudaFree(d_bins);
    cudaFreeHost(h_data);
    cudaFreeHost(h_bins);
    return wrong != 0;
}
