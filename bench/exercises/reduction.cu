// Sums an array: a tree in shared memory, then shuffles in the last warp.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                       \
    do {                                                                  \
        cudaError_t e = (call);                                           \
        if (e != cudaSuccess) {                                           \
            printf("FAIL: line %d: %s\n", __LINE__, cudaGetErrorString(e)); \
            exit(1);                                                      \
        }                                                                 \
    } while (0)

__global__ void reduce(const int *in, int *total, int n) {
    extern __shared__ int sdata[];
    int tid = threadIdx.x;
    int i = blockIdx.x * blockDim.x * 2 + tid;
    int mine = i < n ? in[i] : 0;
    if (i + blockDim.x < n) mine += in[i + blockDim.x];
    sdata[tid] = mine;
    __syncthreads();
    for (int s = blockDim.x / 2; s >= 32; s >>= 1) {
        if (tid < s) sdata[tid] += sdata[tid + s];
        __syncthreads();
    }
    if (tid < 32) {
        int v = sdata[tid];
        for (int d = 16; d > 0; d >>= 1) v += __shfl_down_sync(0xffffffff, v, d);
        if (tid == 0) atomicAdd(total, v);
    }
}

int main() {
    const int n = 2500;
    int *values = new int[n];
    int want = 0;
    for (int k = 0; k < n; k++) want += values[k] = k % 23 + 1;

    int *d_in, *d_total;
    CHECK(cudaMalloc(&d_in, n * sizeof(int)));
    CHECK(cudaMalloc(&d_total, sizeof(int)));
    CHECK(cudaMemcpy(d_in, values, n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(d_total, 0, sizeof(int)));
    const int threads = 256;
    const int blocks = (n + 2 * threads - 1) / (2 * threads);
    reduce<<<blocks, threads, threads * sizeof(int)>>>(d_in, d_total, n);
    CHECK(cudaGetLastError());
    int got = 0;
    CHECK(cudaMemcpy(&got, d_total, sizeof(int), cudaMemcpyDeviceToHost));

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_total));
    delete[] values;
    printf("%s\n", got == want ? "PASS" : "FAIL");
    return got == want ? 0 : 1;
}
