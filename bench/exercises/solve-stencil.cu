// Two five-point smoothing steps on a rows x cols grid. Border cells keep their values.
// 1 <= rows, cols <= 4096.
#include <cuda_runtime.h>

__global__ void smooth(const float *src, float *dst, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= rows || c >= cols) return;
    int at = r * cols + c;
    if (r == 0 || c == 0 || r == rows - 1 || c == cols - 1) {
        dst[at] = src[at];
        return;
    }
    dst[at] = 0.25f * (src[at - 1] + src[at + 1] + src[at - cols] + src[at + cols]);
}

// input and output are device pointers.
extern "C" void solve(const float *input, float *output, int rows, int cols) {
    float *temp;
    cudaMalloc(&temp, (size_t)rows * cols * sizeof(float));
    dim3 block(32, 8);
    dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    smooth<<<grid, block>>>(input, temp, rows, cols);
    smooth<<<grid, block>>>(temp, output, rows, cols);
    cudaDeviceSynchronize();
    cudaFree(temp);
}
