#include <cstdio>

// Stand-ins for a framework's tensor and its current stream.
struct Tensor {
    int *data;
    int count;
};
static cudaStream_t activeStream = 0;
static cudaStream_t currentStream() { return activeStream; }

__global__ void slowRamp(int *v, int n)
{
    long long until = clock64() + 20000000;
    while (clock64() < until) {}
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = i;
}

__global__ void toCells(const int *coords, int *cells, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) cells[i] = coords[i] / 8 + 1;
}

static void ramp(Tensor t)
{
    slowRamp<<<(t.count + 255) / 256, 256, 0, currentStream()>>>(t.data, t.count);
}

static void cellsOf(Tensor coords, Tensor cells)
{
    cudaStream_t stream = currentStream();
    cudaMemsetAsync(cells.data, 0, cells.count * sizeof(int), stream);
    const int blocks = (coords.count + 255) / 256;
    toCells<<<blocks, 256>>>(coords.data, cells.data, coords.count); // expect: stream-race
}

int main()
{
    const int n = 1000;
    static int host[n];
    Tensor coords{nullptr, n}, cells{nullptr, n};
    cudaMalloc(&coords.data, n * sizeof(int));
    cudaMalloc(&cells.data, n * sizeof(int));
    cudaStreamCreateWithFlags(&activeStream, cudaStreamNonBlocking);

    // The first round also loads the kernels, which waits and so hides the order.
    for (int round = 0; round < 2; round++) {
        ramp(coords);
        cellsOf(coords, cells);
        if (round == 0) cudaDeviceSynchronize();
    }
    cudaError_t rc = cudaGetLastError();
    cudaMemcpyAsync(host, cells.data, sizeof host, cudaMemcpyDeviceToHost, currentStream()); // expect: stream-race
    if (rc == cudaSuccess) rc = cudaStreamSynchronize(currentStream());
    cudaStreamDestroy(activeStream);
    cudaFree(coords.data);
    cudaFree(cells.data);

    int wrong = 0;
    for (int i = 0; i < n; i++) wrong += host[i] != i / 8 + 1;
    printf("%s, %d wrong\n", cudaGetErrorName(rc), wrong);
    return rc != cudaSuccess || wrong;
}
