// One stream uploads while another computes. Events guard the reuse of both buffers.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void accumulate(const int *in, int *acc, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) acc[i] += in[i];
}
int main() {
    const int n = 100;
    int *h[2], *d[2], *acc, got[n];
    cudaEvent_t copied[2], used[2];
    cudaStream_t up, run;
    cudaStreamCreateWithFlags(&up, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&run, cudaStreamNonBlocking);
    for (int b = 0; b < 2; b++) {
        cudaMallocHost(&h[b], sizeof got); cudaMalloc(&d[b], sizeof got);
        cudaEventCreate(&copied[b]); cudaEventCreate(&used[b]);
    }
    cudaMalloc(&acc, sizeof got);
    cudaMemsetAsync(acc, 0, sizeof got, run);
    for (int k = 0; k < 5; k++) {
        int b = k & 1;
        cudaEventSynchronize(copied[b]);  // an event never recorded counts as done
        for (int i = 0; i < n; i++) h[b][i] = k;
        cudaStreamWaitEvent(up, used[b], 0);
        cudaMemcpyAsync(d[b], h[b], sizeof got, cudaMemcpyHostToDevice, up);
        cudaEventRecord(copied[b], up);
        cudaStreamWaitEvent(run, copied[b], 0);
        accumulate<<<1, 128, 0, run>>>(d[b], acc, n);
        cudaEventRecord(used[b], run);
    }
    cudaStreamSynchronize(run);
    cudaMemcpy(got, acc, sizeof got, cudaMemcpyDeviceToHost);
    bool ok = got[0] == 10 && got[n - 1] == 10;
    for (int b = 0; b < 2; b++) {
        cudaFreeHost(h[b]); cudaFree(d[b]);
        cudaEventDestroy(copied[b]); cudaEventDestroy(used[b]);
    }
    cudaFree(acc); cudaStreamDestroy(up); cudaStreamDestroy(run);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
