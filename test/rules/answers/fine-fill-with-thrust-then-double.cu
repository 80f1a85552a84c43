// Thrust fills a raw buffer that a kernel reads, and Thrust uses the kernel's result.
#include <cuda_runtime.h>
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

__global__ void twice(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}
int main() {
    const int n = 300;
    int *a, *b;
    cudaMalloc(&a, n * sizeof(int));
    cudaMalloc(&b, n * sizeof(int));
    thrust::sequence(thrust::device, a, a + n);
    twice<<<(n + 127) / 128, 128>>>(a, b, n);
    bool ok = thrust::reduce(thrust::device, b, b + n) == n * (n - 1);
    cudaFree(a); cudaFree(b);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
