#include <stdio.h>
#include <stdlib.h>

#define CHANNELS 3
#define CHECK(call)                                                   \
    do {                                                              \
        cudaError_t e = (call);                                       \
        if (e != cudaSuccess) {                                       \
            printf("%s at %d\n", cudaGetErrorString(e), __LINE__);    \
            exit(1);                                                  \
        }                                                             \
    } while (0)

typedef struct {
    int width, height;
    unsigned char *pixels;
} Image;

__global__ void toGrey(const unsigned char *rgb, size_t rgbPitch, unsigned char *grey, size_t greyPitch, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    const unsigned char *p = rgb + y * rgbPitch + x * CHANNELS;
    grey[y * greyPitch + x] = (unsigned char)(0.299f * p[0] + 0.587f * p[1] + 0.114f * p[2]);
}

Image makeImage(int width, int height, int channels) {
    Image image = {width, height, (unsigned char *)malloc(width * height * channels)};
    return image;
}

void convert(const Image *in, Image *out) {
    unsigned char *d_rgb, *d_grey;
    size_t rgbPitch, greyPitch;
    int w = in->width, h = in->height;
    CHECK(cudaMallocPitch(&d_rgb, &rgbPitch, w * CHANNELS, h));
    CHECK(cudaMallocPitch(&d_grey, &greyPitch, w, h));
    CHECK(cudaMemcpy2D(d_rgb, rgbPitch, in->pixels, w * CHANNELS, w * CHANNELS, h, cudaMemcpyHostToDevice));
    dim3 block(32, 8);
    dim3 grid((w + 31) / 32, (h + 7) / 8);
    toGrey<<<grid, block>>>(d_rgb, rgbPitch, d_grey, greyPitch, w, h);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy2D(out->pixels, w, d_grey, greyPitch, w, h, cudaMemcpyDeviceToHost));
    cudaFree(d_rgb);
    cudaFree(d_grey);
}

int main(void) {
    Image colour = makeImage(300, 200, CHANNELS);
    Image grey = makeImage(300, 200, 1);
    for (int i = 0; i < 300 * 200 * CHANNELS; i++) colour.pixels[i] = rand() % 256;
    convert(&colour, &grey);
    FILE *f = fopen("/dev/null", "wb");
    fprintf(f, "P5\n%d %d\n255\n", grey.width, grey.height);
    fwrite(grey.pixels, 1, grey.width * grey.height, f);
    fclose(f);
    free(colour.pixels);
    free(grey.pixels);
    return 0;
}
