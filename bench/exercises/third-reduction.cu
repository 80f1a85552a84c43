#include <cuda_runtime.h>
#include <algorithm>
#include <cstdio>
#include <vector>

__inline__ __device__ float warpSum(float v) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) v += __shfl_down_sync(0xffffffff, v, offset);
    return v;
}

__global__ void blockSums(const float *in, float *out, int n) {
    __shared__ float warps[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float v = i < n ? in[i] : 0.0f;
    v = warpSum(v);
    if (lane == 0) warps[warp] = v;
    __syncthreads();
    if (warp == 0) {
        v = lane < blockDim.x / 32 ? warps[lane] : 0.0f;
        v = warpSum(v);
        if (lane == 0) out[blockIdx.x] = v;
    }
}

float sum(const std::vector<float> &values) {
    int n = values.size();
    const int threads = 128;
    float *d_in, *d_out;
    cudaMalloc(&d_in, n * sizeof(float));
    cudaMalloc(&d_out, (n + threads - 1) / threads * sizeof(float));
    cudaMemcpy(d_in, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    while (n > 1) {
        int blocks = (n + threads - 1) / threads;
        blockSums<<<blocks, threads>>>(d_in, d_out, n);
        std::swap(d_in, d_out);
        n = blocks;
    }
    float result;
    cudaMemcpy(&result, d_in, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    return result;
}

int main() {
    std::vector<float> values;
    for (int i = 0; i < 30000; i++) values.push_back(i % 3);
    printf("%f\n", sum(values));
}
