#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHANNELS 3

__global__ void toGrey(unsigned char* out, const unsigned char* in, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int pixel = row * width + col;
        int rgb = pixel * CHANNELS;
        out[pixel] = 0.21f * in[rgb] + 0.72f * in[rgb + 1] + 0.07f * in[rgb + 2];
    }
}

int main() {
    const int width = 200, height = 150;
    std::vector<unsigned char> colour(width * height * CHANNELS), grey(width * height);
    for (auto& value : colour) value = rand() % 256;

    unsigned char *d_colour, *d_grey;
    cudaMalloc(&d_colour, width * height * CHANNELS);
    cudaMalloc(&d_grey, width * height);
    cudaMemcpy(d_colour, colour.data(), colour.size(), cudaMemcpyHostToDevice);

    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    toGrey<<<grid, block>>>(d_grey, d_colour, width, height);
    cudaMemcpy(grey.data(), d_grey, grey.size(), cudaMemcpyDeviceToHost);

    long total = 0;
    for (auto value : grey) total += value;
    printf("mean brightness %ld\n", total / (width * height));
    cudaFree(d_colour);
    cudaFree(d_grey);
}
