#include <cuda_runtime.h>
#include <cstdint>
#include <iostream>
#include <vector>

__global__ void rgbaToGrey(const uchar4 *rgba, uint8_t *grey, int numRows, int numCols) {
    const int2 pos = make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    if (pos.x >= numCols || pos.y >= numRows) return;
    const int at = pos.y * numCols + pos.x;
    uchar4 p = rgba[at];
    grey[at] = .299f * p.x + .587f * p.y + .114f * p.z;
}

void toGrey(const uchar4 *d_rgba, uint8_t *d_grey, size_t numRows, size_t numCols) {
    const dim3 blockSize(32, 16, 1);
    const dim3 gridSize(numCols / blockSize.x + 1, numRows / blockSize.y + 1, 1);
    rgbaToGrey<<<gridSize, blockSize>>>(d_rgba, d_grey, numRows, numCols);
    cudaDeviceSynchronize();
}

int main() {
    const size_t rows = 113, cols = 157, pixels = rows * cols;
    std::vector<uchar4> image(pixels, make_uchar4(10, 200, 30, 255));
    std::vector<uint8_t> grey(pixels);
    uchar4 *d_rgba;
    uint8_t *d_grey;
    cudaMalloc(&d_rgba, sizeof(uchar4) * pixels);
    cudaMalloc(&d_grey, pixels);
    cudaMemcpy(d_rgba, image.data(), sizeof(uchar4) * pixels, cudaMemcpyHostToDevice);
    toGrey(d_rgba, d_grey, rows, cols);
    cudaMemcpy(grey.data(), d_grey, pixels, cudaMemcpyDeviceToHost);
    long total = 0;
    for (uint8_t g : grey) total += g;
    std::cout << total / pixels << std::endl;
    cudaFree(d_rgba);
    cudaFree(d_grey);
}
