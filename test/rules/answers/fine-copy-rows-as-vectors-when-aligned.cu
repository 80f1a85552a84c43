// The host picks the vector kernel only when the pointers and the width allow it.
#include <cuda_runtime.h>
#include <cstdint>

template <bool Vector>
__global__ void copyRows(const float *in, float *out, int rows, int cols) {
    int c = (blockIdx.x * blockDim.x + threadIdx.x) * (Vector ? 4 : 1), r = blockIdx.y;
    if (r >= rows || c >= cols) return;
    size_t i = (size_t)r * cols + c;
    if (Vector) *reinterpret_cast<float4 *>(out + i) = *reinterpret_cast<const float4 *>(in + i);
    else out[i] = in[i];
}
void copyMatrix(const float *in, float *out, int rows, int cols) {
    if (rows <= 0 || cols <= 0 || rows > 65535) return;
    if (cols % 4 == 0 && ((uintptr_t)in | (uintptr_t)out) % 16 == 0)
        copyRows<true><<<dim3((cols / 4 + 63) / 64, rows), 64>>>(in, out, rows, cols);
    else
        copyRows<false><<<dim3((cols + 63) / 64, rows), 64>>>(in, out, rows, cols);
}
