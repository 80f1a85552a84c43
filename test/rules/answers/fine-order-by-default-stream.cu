// Blocking streams are ordered by the work in the legacy default stream between them.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void step(int *p, int digit, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) p[i] = p[i] * 10 + digit;
}
int main() {
    const int n = 90;
    int *d, h[n];
    cudaStream_t a, b;
    cudaStreamCreate(&a); cudaStreamCreate(&b);
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    step<<<2, 64, 0, a>>>(d, 1, n);
    step<<<2, 64>>>(d, 2, n);
    step<<<2, 64, 0, b>>>(d, 3, n);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = h[0] == 123 && h[n - 1] == 123;
    cudaStreamDestroy(a); cudaStreamDestroy(b); cudaFree(d);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
