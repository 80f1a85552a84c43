// The corners of the shared tile are never written, and a cross stencil never reads them.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int T = 8;
__device__ int at(const int *p, int x, int y, int n) { return x >= 0 && y >= 0 && x < n && y < n ? p[y * n + x] : 0; }
__global__ void cross(const int *in, int *out, int n) {
    __shared__ int s[T + 2][T + 2];
    int a = threadIdx.x + 1, b = threadIdx.y + 1, x = blockIdx.x * T + a - 1, y = blockIdx.y * T + b - 1;
    s[b][a] = at(in, x, y, n);
    if (a == 1) { s[b][0] = at(in, x - 1, y, n); s[b][T + 1] = at(in, x + T, y, n); }
    if (b == 1) { s[0][a] = at(in, x, y - 1, n); s[T + 1][a] = at(in, x, y + T, n); }
    __syncthreads();
    if (x < n && y < n) out[y * n + x] = s[b][a - 1] + s[b][a + 1] + s[b - 1][a] + s[b + 1][a];
}
int main() {
    const int n = 19;
    int *in, *out;
    cudaMallocManaged(&in, n * n * sizeof(int));
    cudaMallocManaged(&out, n * n * sizeof(int));
    for (int i = 0; i < n * n; i++) in[i] = 1;
    cross<<<dim3(3, 3), dim3(T, T)>>>(in, out, n);
    cudaDeviceSynchronize();
    bool ok = out[0] == 2 && out[8 * n + 8] == 4;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
