#include <cuda_runtime.h>

__global__ void relu_kernel(const float *input, float *output, int N) {
    int idx = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    if (idx + 3 < N) {
        float4 v = *reinterpret_cast<const float4 *>(&input[idx]);
        v.x = fmaxf(v.x, 0); v.y = fmaxf(v.y, 0); v.z = fmaxf(v.z, 0); v.w = fmaxf(v.w, 0);
        *reinterpret_cast<float4 *>(&output[idx]) = v;
    } else {
        for (int i = idx; i < N; i++) output[i] = fmaxf(input[i], 0);
    }
}

extern "C" void solve(const float *input, float *output, int N) {
    int threads = 256;
    int blocks = (N + threads * 4 - 1) / (threads * 4);
    relu_kernel<<<blocks, threads>>>(input, output, N);
    cudaDeviceSynchronize();
}
