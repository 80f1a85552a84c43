// image holds width * height RGBA pixels. Inverts the colours and keeps alpha. Device pointer.
#include <cuda_runtime.h>

__global__ void invert_kernel(unsigned char *image, int width, int height) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < width * height) {
        for (int c = 0; c < 3; c++) image[4 * pixel + c] = 255 - image[4 * pixel + c];
    }
}

extern "C" void solve(unsigned char *image, int width, int height) {
    int threadsPerBlock = 256;
    int blocksPerGrid = (width * height + threadsPerBlock - 1) / threadsPerBlock;
    invert_kernel<<<blocksPerGrid, threadsPerBlock>>>(image, width, height);
    cudaDeviceSynchronize();
}
