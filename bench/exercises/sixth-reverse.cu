// Reverses N floats in place, then writes the differences of neighbours (N - 1 of them). Device pointers.
#include <cuda_runtime.h>

__global__ void reverse_array(float *data, int N) {
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < N / 2) {
        float held = data[i];
        data[i] = data[N - 1 - i];
        data[N - 1 - i] = held;
    }
}

__global__ void differences(const float *data, float *output, int N) {
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i > 0 && i < N) output[i - 1] = data[i] - data[i - 1];
}

extern "C" void solve(float *data, float *output, int N) {
    int threadsPerBlock = 256;
    int blocksPerGrid = (N + threadsPerBlock - 1) / threadsPerBlock;
    reverse_array<<<blocksPerGrid, threadsPerBlock>>>(data, N);
    differences<<<blocksPerGrid, threadsPerBlock>>>(data, output, N);
    cudaDeviceSynchronize();
}
