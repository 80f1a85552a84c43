// The input is indexed with its own width but guarded with the window's.
#include <cuda_runtime.h>

__global__ void crop(const float *in, float *out, int inW, int x0, int y0, int outW, int outH) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < outW && y < outH) out[y * outW + x] = in[(y + y0) * inW + x + x0];
}
// Takes the middle half of a width x height picture.
void cropCentre(const float *in, float *out, int width, int height) {
    int w = width / 2, h = height / 2;
    if (w <= 0 || h <= 0) return;
    crop<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(in, out, width, width / 4, height / 4, w, h);
}
