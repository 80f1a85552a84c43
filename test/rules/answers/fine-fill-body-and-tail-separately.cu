// The first grid is rounded down on purpose. A second launch writes the rest.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void squares(int *out, int first, int n) {
    int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * i;
}
int main() {
    const int n = 1000, block = 128;
    int *d;
    cudaMalloc(&d, n * sizeof(int));
    squares<<<n / block, block>>>(d, 0, n);
    if (n % block) squares<<<1, n % block>>>(d, n - n % block, n);
    std::vector<int> h(n);
    cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < n; i++) ok &= h[i] == i * i;
    cudaFree(d);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
