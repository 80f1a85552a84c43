// Whole vectors are loaded from padded rows. The unwritten padding is then masked away.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void rowSums(const float4 *m, float *sums, int rows, int cols, int vecsPerRow) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    float s = 0;
    for (int c = 0; c < cols; c += 4) {
        float4 v = m[r * vecsPerRow + c / 4];
        s += v.x + (c + 1 < cols ? v.y : 0.f) + (c + 2 < cols ? v.z : 0.f) + (c + 3 < cols ? v.w : 0.f);
    }
    sums[r] = s;
}
int main() {
    const int rows = 45, cols = 13, ld = 16;
    std::vector<float> h(rows * cols, 1.f), got(rows);
    float4 *m; float *sums;
    cudaMalloc(&m, rows * ld * sizeof(float));
    cudaMalloc(&sums, rows * sizeof(float));
    cudaMemcpy2D(m, ld * sizeof(float), h.data(), cols * sizeof(float), cols * sizeof(float), rows, cudaMemcpyHostToDevice);
    rowSums<<<2, 32>>>(m, sums, rows, cols, ld / 4);
    cudaMemcpy(got.data(), sums, rows * sizeof(float), cudaMemcpyDeviceToHost);
    bool ok = true;
    for (float s : got) ok &= s == cols;
    cudaFree(m); cudaFree(sums);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
