// The input is (ny + 2) x (nx + 2), with a halo. The output is ny x nx.
#include <cuda_runtime.h>

__global__ void laplacian(const float *padded, float *out, int nx, int ny) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= nx || y >= ny) return;
    int ld = nx + 2;
    const float *p = padded + (y + 1) * ld + x + 1;
    out[y * nx + x] = p[-1] + p[1] + p[-ld] + p[ld] - 4 * p[0];
}
void applyLaplacian(const float *padded, float *out, int nx, int ny) {
    if (nx > 0 && ny > 0) laplacian<<<dim3((nx + 15) / 16, (ny + 15) / 16), dim3(16, 16)>>>(padded, out, nx, ny);
}
