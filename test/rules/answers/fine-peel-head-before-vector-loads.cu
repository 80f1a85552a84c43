// An odd pointer is handled one element at a time until it is aligned.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdint>

__global__ void twice(float *p, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
    int head = min(n, (int)((16 - (uintptr_t)p % 16) % 16 / 4)), vecs = (n - head) / 4;
    if (t < head) p[t] *= 2;
    for (int i = t; i < vecs; i += step) {
        float4 *q = reinterpret_cast<float4 *>(p + head) + i, v = *q;
        *q = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    }
    int tail = head + 4 * vecs + t;
    if (tail < n) p[tail] *= 2;
}
int main() {
    const int n = 403;
    float *d;
    cudaMallocManaged(&d, n * sizeof(float));
    for (int i = 0; i < n; i++) d[i] = 1;
    twice<<<2, 32>>>(d + 1, n - 1);
    cudaDeviceSynchronize();
    bool ok = d[0] == 1;
    for (int i = 1; i < n; i++) ok &= d[i] == 2;
    cudaFree(d);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
