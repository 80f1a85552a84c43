// 2 x 2 max pooling of an H x W image (both even) into H/2 x W/2. Device pointers.
#include <cuda_runtime.h>

__global__ void pool(const float *input, float *output, int H, int W) {
    int ox = blockIdx.x * blockDim.x + threadIdx.x;
    int oy = blockIdx.y * blockDim.y + threadIdx.y;
    if (ox < W / 2 && oy < H / 2) {
        float best = -INFINITY;
        for (int dy = 0; dy < 2; dy++)
            for (int dx = 0; dx < 2; dx++) best = fmaxf(best, input[(2 * oy + dy) * W + 2 * ox + dx]);
        output[oy * (W / 2) + ox] = best;
    }
}

extern "C" void solve(const float *input, float *output, int H, int W) {
    dim3 block(16, 16);
    dim3 grid((W / 2 + 15) / 16, (H / 2 + 15) / 16);
    pool<<<grid, block>>>(input, output, H, W);
    cudaDeviceSynchronize();
}
