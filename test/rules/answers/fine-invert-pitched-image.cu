// Rows are a pitch apart, in bytes. Each pitch is at least one row long.
#include <cuda_runtime.h>

__global__ void invert(const float *src, size_t srcPitch, float *dst, size_t dstPitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const float *in = (const float *)((const char *)src + y * srcPitch);
    float *out = (float *)((char *)dst + y * dstPitch);
    out[x] = 1.f - in[x];
}
void invertImage(const float *src, size_t srcPitch, float *dst, size_t dstPitch, int width, int height) {
    if (width <= 0 || height <= 0) return;
    invert<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(src, srcPitch, dst, dstPitch, width, height);
}
