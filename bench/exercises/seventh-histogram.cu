// Counts the N values of input, each in [0, num_bins), into histogram. num_bins <= 1024. Device pointers.
#include <cuda_runtime.h>

__global__ void histogram_kernel(const int *input, int *histogram, int N, int num_bins) {
    extern __shared__ int counts[];
    for (int b = threadIdx.x; b < num_bins; b += blockDim.x) counts[b] = 0;
    __syncthreads();
    int idx = blockIdx.x * blockDim.x + threadIdx.x;
    if (idx < N) atomicAdd(&counts[input[idx]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < num_bins; b += blockDim.x) atomicAdd(&histogram[b], counts[b]);
}

extern "C" void solve(const int *input, int *histogram, int N, int num_bins) {
    cudaMemset(histogram, 0, num_bins * sizeof(int));
    int threads = 256;
    histogram_kernel<<<(N + threads - 1) / threads, threads, num_bins * sizeof(int)>>>(input, histogram, N, num_bins);
    cudaDeviceSynchronize();
}
