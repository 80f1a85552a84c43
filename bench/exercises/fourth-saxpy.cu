#include <cuda_runtime.h>
#include <chrono>
#include <iostream>
#include <random>
#include <vector>

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

void saxpyCpu(float a, const std::vector<float> &x, std::vector<float> &y) {
    for (size_t i = 0; i < x.size(); i++) y[i] = a * x[i] + y[i];
}

int main() {
    int n;
    std::cin >> n;
    if (n <= 0) return 1;
    std::mt19937 gen(1);
    std::uniform_real_distribution<float> dist(0, 1);
    std::vector<float> x(n), y(n), fromGpu(n);
    for (auto &v : x) v = dist(gen);
    for (auto &v : y) v = dist(gen);
    size_t bytes = n * sizeof(float);
    float *d_x = nullptr, *d_y = nullptr;
    cudaMalloc(&d_x, bytes);
    cudaMalloc(&d_y, bytes);
    cudaMemcpy(d_x, x.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y.data(), bytes, cudaMemcpyHostToDevice);
    auto t0 = std::chrono::steady_clock::now();
    saxpy<<<(n + 255) / 256, 256>>>(n, 2.0f, d_x, d_y);
    cudaDeviceSynchronize();
    auto t1 = std::chrono::steady_clock::now();
    cudaMemcpy(fromGpu.data(), d_y, bytes, cudaMemcpyDeviceToHost);
    saxpyCpu(2.0f, x, y);
    float worst = 0;
    for (int i = 0; i < n; i++) worst = std::max(worst, std::abs(y[i] - fromGpu[i]));
    std::cout << worst << " in " << std::chrono::duration<double>(t1 - t0).count() << " s\n";
    cudaFree(d_x);
    cudaFree(d_y);
}
