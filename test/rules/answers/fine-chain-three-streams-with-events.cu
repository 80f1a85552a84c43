// The last stream is ordered after the first only through the one between them.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void add(int *p, int v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) p[i] += v;
}
int main() {
    const int n = 200;
    int *d, *h;
    cudaMalloc(&d, n * sizeof(int));
    cudaMallocHost(&h, n * sizeof(int));
    cudaStream_t s[3];
    for (auto &x : s) cudaStreamCreateWithFlags(&x, cudaStreamNonBlocking);
    cudaEvent_t e;
    cudaEventCreateWithFlags(&e, cudaEventDisableTiming);
    cudaMemsetAsync(d, 0, n * sizeof(int), s[0]);
    for (int k = 0; k < 3; k++) {
        if (k) cudaStreamWaitEvent(s[k], e, 0);
        add<<<2, 128, 0, s[k]>>>(d, k + 1, n);
        cudaEventRecord(e, s[k]);
    }
    cudaMemcpyAsync(h, d, n * sizeof(int), cudaMemcpyDeviceToHost, s[2]);
    while (cudaStreamQuery(s[2]) == cudaErrorNotReady) {}
    bool ok = h[0] == 6 && h[n - 1] == 6;
    for (auto x : s) cudaStreamDestroy(x);
    cudaEventDestroy(e); cudaFree(d); cudaFreeHost(h);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
