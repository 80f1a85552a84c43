// Valid 2-D convolution. Device pointers.
#include <cuda_runtime.h>

__global__ void conv(const float *in, const float *k, float *out, int in_rows, int in_cols, int k_rows, int k_cols) {
    int out_rows = in_rows - k_rows + 1, out_cols = in_cols - k_cols + 1;
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < out_rows && c < out_cols) {
        float sum = 0.f;
        for (int i = 0; i < k_rows; i++)
            for (int j = 0; j < k_cols; j++) sum += in[(r + i) * in_cols + c + j] * k[i * k_cols + j];
        out[r * out_cols + c] = sum;
    }
}

extern "C" void solve(const float *in, const float *k, float *out, int in_rows, int in_cols, int k_rows, int k_cols) {
    int rows = in_rows - k_rows + 1, cols = in_cols - k_cols + 1;
    conv<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(in, k, out, in_rows, in_cols, k_rows, k_cols);
    cudaDeviceSynchronize();
}
