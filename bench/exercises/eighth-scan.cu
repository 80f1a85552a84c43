#include <cstdio>

#define SECTION 128

__global__ void scanSections(const int* x, int* y, int* totals, int n) {
    __shared__ int xy[SECTION];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    xy[t] = i < n ? x[i] : 0;
    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads(); // written
        int before = 0;
        if (t >= stride) before = xy[t - stride];
        __syncthreads(); // read
        xy[t] += before;
    }
    if (i < n) y[i] = xy[t];
    if (totals && t == blockDim.x - 1) totals[blockIdx.x] = xy[t];
}

__global__ void addOffsets(int* y, const int* offsets, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n) y[i] += offsets[blockIdx.x - 1];
}

int main() {
    const int n = 1000;
    int input[n], output[n];
    for (int i = 0; i < n; i++) input[i] = i % 4;
    int sections = (n + SECTION - 1) / SECTION;

    int *d_x, *d_y, *d_totals, *d_offsets;
    cudaMalloc(&d_x, sizeof(input));
    cudaMalloc(&d_y, sizeof(output));
    cudaMalloc(&d_totals, sections * sizeof(int));
    cudaMalloc(&d_offsets, sections * sizeof(int));
    cudaMemcpy(d_x, input, sizeof(input), cudaMemcpyHostToDevice);
    scanSections<<<sections, SECTION>>>(d_x, d_y, d_totals, n);
    scanSections<<<1, SECTION>>>(d_totals, d_offsets, nullptr, sections);
    addOffsets<<<sections, SECTION>>>(d_y, d_offsets, n);
    cudaMemcpy(output, d_y, sizeof(output), cudaMemcpyDeviceToHost);

    for (int i = 0; i < n; i++) printf("%d\n", output[i]);
    cudaFree(d_x);
    cudaFree(d_y);
    cudaFree(d_totals);
    cudaFree(d_offsets);
}
