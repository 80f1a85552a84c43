// Three streams work on separate chunks of one buffer.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void negate(int *p, int begin, int end) {
    int i = begin + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < end) p[i] = -p[i];
}
int main() {
    const int n = 1001, chunk = 150;
    int *h, *d;
    cudaMallocHost(&h, n * sizeof(int));
    cudaMalloc(&d, n * sizeof(int));
    for (int i = 0; i < n; i++) h[i] = i;
    cudaStream_t s[3];
    for (auto &x : s) cudaStreamCreate(&x);
    for (int at = 0, k = 0; at < n; at += chunk, k = (k + 1) % 3) {
        int len = n - at < chunk ? n - at : chunk;
        cudaMemcpyAsync(d + at, h + at, len * sizeof(int), cudaMemcpyHostToDevice, s[k]);
        negate<<<(len + 63) / 64, 64, 0, s[k]>>>(d, at, at + len);
        cudaMemcpyAsync(h + at, d + at, len * sizeof(int), cudaMemcpyDeviceToHost, s[k]);
    }
    for (auto x : s) { cudaStreamSynchronize(x); cudaStreamDestroy(x); }
    bool ok = true;
    for (int i = 0; i < n; i++) ok &= h[i] == -i;
    cudaFree(d); cudaFreeHost(h);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
