// input holds width * height RGB pixels, output width * height bytes. Both are device pointers.
#include <cuda_runtime.h>

__device__ unsigned char luma(unsigned char r, unsigned char g, unsigned char b) {
    return (unsigned char)(0.21f * r + 0.72f * g + 0.07f * b);
}

__global__ void grey_kernel(const unsigned char *input, unsigned char *output, int width, int height) {
    const int col = threadIdx.x + blockIdx.x * blockDim.x;
    const int row = threadIdx.y + blockIdx.y * blockDim.y;
    if (col < width && row < height) {
        const int pixel = row * width + col;
        output[pixel] = luma(input[3 * pixel], input[3 * pixel + 1], input[3 * pixel + 2]);
    }
}

static int cdiv(int a, int b) { return (a + b - 1) / b; }

extern "C" void solve(const unsigned char *input, unsigned char *output, int width, int height) {
    dim3 threadsPerBlock(16, 16);
    dim3 blocksPerGrid(cdiv(width, 16), cdiv(height, 16));
    grey_kernel<<<blocksPerGrid, threadsPerBlock>>>(input, output, width, height);
    cudaDeviceSynchronize();
}
