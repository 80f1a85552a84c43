// A local array is filled as values arrive. Only its filled part is read.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void top3(const int *in, int *out, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    int best[4], used = 0;
    for (int c = 0; c < 1 + r % cols; c++) {
        int v = in[r * cols + c], j = used;
        for (; j > 0 && best[j - 1] < v; j--) best[j] = best[j - 1];
        best[j] = v;
        used = min(used + 1, 3);
    }
    int sum = 0;
    for (int j = 0; j < used; j++) sum += best[j];
    out[r] = sum;
}
int main() {
    const int rows = 50, cols = 7;
    int *in, *out;
    cudaMallocManaged(&in, rows * cols * sizeof(int));
    cudaMallocManaged(&out, rows * sizeof(int));
    for (int i = 0; i < rows * cols; i++) in[i] = i % cols + 1;
    top3<<<2, 32>>>(in, out, rows, cols);
    cudaDeviceSynchronize();
    bool ok = out[0] == 1 && out[1] == 3 && out[6] == 18;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
