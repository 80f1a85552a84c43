// A captured graph forks to a second stream and joins again.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void fill(int *p, int v, int n) { if (threadIdx.x < n) p[threadIdx.x] = v; }
__global__ void add(int *a, const int *b, int n) { if (threadIdx.x < n) a[threadIdx.x] += b[threadIdx.x]; }
int main() {
    const int n = 50;
    int *a, *b, h[n];
    cudaMalloc(&a, sizeof h); cudaMalloc(&b, sizeof h);
    cudaStream_t s, side;
    cudaStreamCreate(&s); cudaStreamCreate(&side);
    cudaEvent_t forked, joined;
    cudaEventCreate(&forked); cudaEventCreate(&joined);
    cudaGraph_t graph; cudaGraphExec_t exec;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaEventRecord(forked, s);
    cudaStreamWaitEvent(side, forked, 0);
    fill<<<1, 64, 0, s>>>(a, 1, n);
    fill<<<1, 64, 0, side>>>(b, 2, n);
    cudaEventRecord(joined, side);
    cudaStreamWaitEvent(s, joined, 0);
    add<<<1, 64, 0, s>>>(a, b, n);
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiateWithFlags(&exec, graph, 0);
    for (int k = 0; k < 2; k++) cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost);
    bool ok = h[0] == 3 && h[n - 1] == 3;
    cudaGraphExecDestroy(exec); cudaGraphDestroy(graph);
    cudaEventDestroy(forked); cudaEventDestroy(joined);
    cudaStreamDestroy(s); cudaStreamDestroy(side);
    cudaFree(a); cudaFree(b);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
