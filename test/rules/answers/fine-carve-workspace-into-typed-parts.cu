// One byte buffer holds flags and then vectors, at a rounded offset.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void make(char *flags, int4 *v, int n) {
    int i = threadIdx.x;
    if (i < n) { flags[i] = i & 1; v[i] = make_int4(i, 1, 2, 3); }
}
__global__ void pick(const char *flags, const int4 *v, int *out, int n) {
    int i = threadIdx.x;
    if (i < n) { int4 q = v[i]; out[i] = flags[i] ? q.x : q.w; }
}
int main() {
    const int n = 37;
    const size_t vecAt = (n + 15) & ~15, outAt = vecAt + n * sizeof(int4);
    char *ws; int h[n];
    cudaMalloc(&ws, outAt + sizeof h);
    make<<<1, 64>>>(ws, (int4 *)(ws + vecAt), n);
    pick<<<1, 64>>>(ws, (int4 *)(ws + vecAt), (int *)(ws + outAt), n);
    cudaMemcpy(h, ws + outAt, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < n; i++) ok &= h[i] == (i & 1 ? i : 3);
    cudaFree(ws);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
