// Softmax of each row of an M x N matrix. input and output are device pointers.
#include <cuda_runtime.h>
#include <float.h>

__global__ void softmaxRows(const float *input, float *output, int M, int N) {
    __shared__ float scratch[256];
    int row = blockIdx.x, tid = threadIdx.x;
    const float *x = input + row * N;
    float *y = output + row * N;
    float largest = -FLT_MAX;
    for (int j = tid; j < N; j += blockDim.x) largest = fmaxf(largest, x[j]);
    scratch[tid] = largest;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) scratch[tid] = fmaxf(scratch[tid], scratch[tid + s]);
        __syncthreads();
    }
    largest = scratch[0];
    __syncthreads();
    float total = 0.0f;
    for (int j = tid; j < N; j += blockDim.x) total += expf(x[j] - largest);
    scratch[tid] = total;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) scratch[tid] += scratch[tid + s];
        __syncthreads();
    }
    for (int j = tid; j < N; j += blockDim.x) y[j] = expf(x[j] - largest) / scratch[0];
}

extern "C" void solve(const float *input, float *output, int M, int N) {
    softmaxRows<<<M, 256>>>(input, output, M, N);
    cudaDeviceSynchronize();
}
