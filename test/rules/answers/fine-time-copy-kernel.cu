// A bandwidth benchmark. Only the time is wanted, so the output is never read.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void copy(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}
int main() {
    const int n = 2000, runs = 4;
    float *a, *b, ms = 0;
    cudaMalloc(&a, n * sizeof(float));
    cudaMalloc(&b, n * sizeof(float));
    cudaMemset(a, 0, n * sizeof(float));
    cudaEvent_t t0, t1;
    cudaEventCreate(&t0); cudaEventCreate(&t1);
    copy<<<1, 256>>>(a, b, n);  // a small warm-up
    cudaEventRecord(t0);
    for (int r = 0; r < runs; r++) copy<<<(n + 255) / 256, 256>>>(a, b, n);
    cudaEventRecord(t1);
    cudaEventSynchronize(t1);
    bool ok = cudaEventElapsedTime(&ms, t0, t1) == cudaSuccess;
    printf("%g ms a run\n", ms / runs);
    cudaEventDestroy(t0); cudaEventDestroy(t1);
    cudaFree(a); cudaFree(b);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
