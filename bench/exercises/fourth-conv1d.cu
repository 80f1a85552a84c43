// Valid 1-D convolution: output has input_size - kernel_size + 1 elements. Device pointers.
#include <cuda_runtime.h>

__global__ void conv(const float *input, const float *kernel, float *output, int input_size, int kernel_size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= input_size - kernel_size + 1) return;
    float sum = 0;
    for (int j = 0; j < kernel_size; ++j) sum += input[i + j] * kernel[j];
    output[i] = sum;
}

extern "C" void solve(const float *input, const float *kernel, float *output, int input_size, int kernel_size) {
    int output_size = input_size - kernel_size + 1;
    int threadsPerBlock = 256;
    int blocksPerGrid = (output_size + threadsPerBlock - 1) / threadsPerBlock;
    conv<<<blocksPerGrid, threadsPerBlock>>>(input, kernel, output, input_size, kernel_size);
    cudaDeviceSynchronize();
}
