// A helper waits for its stream unless it is being captured. Relaxed capture allows cudaMalloc.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void bump(int *p, int n) { if (threadIdx.x < n) p[threadIdx.x]++; }
void bumpAll(int *p, int n, cudaStream_t s) {
    bump<<<1, 64, 0, s>>>(p, n);
    cudaStreamCaptureStatus status;
    cudaStreamIsCapturing(s, &status);
    if (status == cudaStreamCaptureStatusNone) cudaStreamSynchronize(s);
}
int main() {
    const int n = 40;
    int *d, h[n];
    cudaStream_t s; cudaGraph_t graph; cudaGraphExec_t exec;
    cudaStreamCreate(&s);
    cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);
    cudaMalloc(&d, sizeof h);
    cudaMemsetAsync(d, 0, sizeof h, s);
    bumpAll(d, n, s);
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiateWithFlags(&exec, graph, 0);
    cudaGraphLaunch(exec, s);
    bumpAll(d, n, s);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = h[0] == 2 && h[n - 1] == 2;
    cudaGraphExecDestroy(exec); cudaGraphDestroy(graph);
    cudaStreamDestroy(s); cudaFree(d);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
