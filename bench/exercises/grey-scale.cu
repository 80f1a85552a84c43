// Turns a colour picture grey, in managed memory.
#include <cuda_runtime.h>
#include <iostream>

const int CHANNELS = 3;

__global__ void toGrey(unsigned char *grey, const unsigned char *rgb, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int pixel = row * width + col;
        int at = pixel * CHANNELS;
        grey[pixel] = (21 * rgb[at] + 72 * rgb[at + 1] + 7 * rgb[at + 2]) / 100;
    }
}

int main() {
    const int width = 53, height = 27;
    unsigned char *rgb, *grey;
    cudaMallocManaged(&rgb, width * height * CHANNELS);
    cudaMallocManaged(&grey, width * height);
    for (int i = 0; i < width * height * CHANNELS; i++) rgb[i] = 20 + (i * 37) % 229;

    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    toGrey<<<grid, block>>>(grey, rgb, width, height);
    cudaDeviceSynchronize();

    bool ok = true;
    for (int i = 0; i < width * height; i++) {
        int want = (21 * rgb[3 * i] + 72 * rgb[3 * i + 1] + 7 * rgb[3 * i + 2]) / 100;
        if (grey[i] != want) ok = false;
    }
    std::cout << (ok ? "PASS" : "FAIL") << std::endl;

    cudaFree(rgb);
    cudaFree(grey);
    return ok ? 0 : 1;
}
