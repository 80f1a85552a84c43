// The output is read only when beta is not zero, so the first call may get fresh memory.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void axpby(float alpha, const float *x, float beta, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = alpha * x[i] + (beta != 0.f ? beta * y[i] : 0.f);
}
int main() {
    const int n = 210;
    std::vector<float> h(n, 2.f);
    float *x, *y;
    cudaMalloc(&x, n * sizeof(float));
    cudaMalloc(&y, n * sizeof(float));
    cudaMemcpy(x, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    for (int pass = 0; pass < 3; pass++) axpby<<<2, 128>>>(1.f, x, pass ? 1.f : 0.f, y, n);
    cudaMemcpy(h.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
    bool ok = true;
    for (float v : h) ok &= v == 6.f;
    cudaFree(x); cudaFree(y);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
