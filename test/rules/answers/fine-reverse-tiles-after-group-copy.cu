// The block copies a tile to shared memory together. The group's wait is also its barrier.
#include <cuda_runtime.h>
#include <cstdio>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

__global__ void reverseTiles(const int *in, int *out, int n) {
    __shared__ int tile[64];
    auto block = cg::this_thread_block();
    int base = blockIdx.x * 64, len = min(64, n - base), t = threadIdx.x;
    cg::memcpy_async(block, tile, in + base, len * sizeof(int));
    cg::wait(block);
    if (t < len) out[base + t] = tile[len - 1 - t];
}
int main() {
    const int n = 150;
    int *in, *out;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) in[i] = i;
    reverseTiles<<<(n + 63) / 64, 64>>>(in, out, n);
    cudaDeviceSynchronize();
    bool ok = out[0] == 63 && out[n - 1] == 128;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
