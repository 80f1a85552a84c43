// The border of the output is never written. It is copied back but never looked at.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void blur(const int *in, int *out, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= w - 1 || y >= h - 1) return;
    int i = y * w + x;
    out[i] = (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]) / 4;
}
int main() {
    const int w = 34, h = 21;
    std::vector<int> v(w * h, 8);
    int *in, *out;
    cudaMalloc(&in, w * h * sizeof(int));
    cudaMalloc(&out, w * h * sizeof(int));
    cudaMemcpy(in, v.data(), w * h * sizeof(int), cudaMemcpyHostToDevice);
    blur<<<dim3((w - 2 + 15) / 16, (h - 2 + 15) / 16), dim3(16, 16)>>>(in, out, w, h);
    cudaMemcpy(v.data(), out, w * h * sizeof(int), cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++) ok &= v[y * w + x] == 8;
    cudaFree(in); cudaFree(out);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
