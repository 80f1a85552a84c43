#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void saxpy(float a, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
    const int parts = 4, chunk = 5000, n = parts * chunk;
    const size_t bytes = chunk * sizeof(float);
    float *x, *y;
    cudaMallocHost(&x, n * sizeof(float));
    cudaMallocHost(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) {
        x[i] = 1.0f;
        y[i] = 2.0f;
    }
    std::vector<cudaStream_t> streams(parts);
    std::vector<float *> dx(parts), dy(parts);
    for (int p = 0; p < parts; p++) {
        cudaStreamCreate(&streams[p]);
        cudaMalloc(&dx[p], bytes);
        cudaMalloc(&dy[p], bytes);
    }
    for (int p = 0; p < parts; p++) {
        cudaMemcpyAsync(dx[p], x + p * chunk, bytes, cudaMemcpyHostToDevice, streams[p]);
        cudaMemcpyAsync(dy[p], y + p * chunk, bytes, cudaMemcpyHostToDevice, streams[p]);
        saxpy<<<(chunk + 255) / 256, 256, 0, streams[p]>>>(3.0f, dx[p], dy[p], chunk);
        cudaMemcpyAsync(y + p * chunk, dy[p], bytes, cudaMemcpyDeviceToHost, streams[p]);
    }
    for (auto &stream : streams) cudaStreamSynchronize(stream);
    double total = 0;
    for (int i = 0; i < n; i++) total += y[i];
    printf("%f\n", total);
    for (int p = 0; p < parts; p++) {
        cudaFree(dx[p]);
        cudaFree(dy[p]);
        cudaStreamDestroy(streams[p]);
    }
    cudaFreeHost(x);
    cudaFreeHost(y);
}
