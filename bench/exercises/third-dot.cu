// result[0] = the dot product of A and B, each of N elements. All three are device pointers.
#include <cuda_runtime.h>

__global__ void dot(const float *A, const float *B, float *result, int N) {
    extern __shared__ float cache[];
    int tid = threadIdx.x;
    int i = blockIdx.x * blockDim.x * 2 + tid;
    float v = 0.0f;
    if (i < N) v = A[i] * B[i];
    if (i + blockDim.x < N) v += A[i + blockDim.x] * B[i + blockDim.x];
    cache[tid] = v;
    __syncthreads();
    for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) cache[tid] += cache[tid + s];
        __syncthreads();
    }
    if (tid == 0) atomicAdd(result, cache[0]);
}

extern "C" void solve(const float *A, const float *B, float *result, int N) {
    int threads = 256;
    int blocks = (N + 2 * threads - 1) / (2 * threads);
    cudaMemset(result, 0, sizeof(float));
    dot<<<blocks, threads, threads * sizeof(float)>>>(A, B, result, N);
    cudaDeviceSynchronize();
}
