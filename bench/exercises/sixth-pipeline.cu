#include <cuda_runtime.h>
#include <cstdio>

#define CUDA_TRY(x) do { if ((x) != cudaSuccess) { printf("failed: %s\n", #x); return 1; } } while (0)

__global__ void square(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * in[i];
}

__global__ void total(const float *in, float *sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, in[i]);
}

int main() {
    const int n = 3000;
    const size_t size = n * sizeof(float);
    cudaStream_t copy, compute;
    cudaEvent_t uploaded;
    CUDA_TRY(cudaStreamCreateWithFlags(&copy, cudaStreamNonBlocking));
    CUDA_TRY(cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking));
    CUDA_TRY(cudaEventCreate(&uploaded));
    float *h_in, *h_sum, *d_in, *d_squares, *d_sum;
    CUDA_TRY(cudaHostAlloc(&h_in, size, cudaHostAllocDefault));
    CUDA_TRY(cudaHostAlloc(&h_sum, sizeof(float), cudaHostAllocDefault));
    CUDA_TRY(cudaMalloc(&d_in, size));
    CUDA_TRY(cudaMalloc(&d_sum, sizeof(float)));
    CUDA_TRY(cudaMallocAsync(&d_squares, size, compute));
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < n; i++) h_in[i] = frame + 1;
        CUDA_TRY(cudaMemcpyAsync(d_in, h_in, size, cudaMemcpyHostToDevice, copy));
        CUDA_TRY(cudaEventRecord(uploaded, copy));
        CUDA_TRY(cudaMemsetAsync(d_sum, 0, sizeof(float), compute));
        CUDA_TRY(cudaStreamWaitEvent(compute, uploaded, 0));
        square<<<(n + 127) / 128, 128, 0, compute>>>(d_in, d_squares, n);
        total<<<(n + 127) / 128, 128, 0, compute>>>(d_squares, d_sum, n);
        CUDA_TRY(cudaMemcpyAsync(h_sum, d_sum, sizeof(float), cudaMemcpyDeviceToHost, compute));
        CUDA_TRY(cudaStreamSynchronize(compute));
        printf("frame %d: %f\n", frame, *h_sum);
    }
    cudaFreeAsync(d_squares, compute);
    cudaFree(d_in);
    cudaFree(d_sum);
    cudaFreeHost(h_in);
    cudaFreeHost(h_sum);
}
