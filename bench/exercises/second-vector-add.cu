#include <stdio.h>
#include <stdlib.h>
__global__ void add(float *x, float *y, float *z, int len) {
    int id = blockDim.x * blockIdx.x + threadIdx.x;
    if (id < len) z[id] = x[id] + y[id];
}
int main() {
    int len = 1234;
    size_t sz = len * sizeof(float);
    float *x = (float*)malloc(sz), *y = (float*)malloc(sz), *z = (float*)malloc(sz);
    for (int i = 0; i < len; i++) { x[i] = i + 1; y[i] = 3 * i; }
    float *gx, *gy, *gz;
    cudaMalloc((void**)&gx, sz);
    cudaMalloc((void**)&gy, sz);
    cudaMalloc((void**)&gz, sz);
    cudaMemcpy(gx, x, sz, cudaMemcpyHostToDevice);
    cudaMemcpy(gy, y, sz, cudaMemcpyHostToDevice);
    int tpb = 128;
    int nb = (len + tpb - 1) / tpb;
    add<<<nb, tpb>>>(gx, gy, gz, len);
    cudaMemcpy(z, gz, sz, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < len; i++) if (z[i] != x[i] + y[i]) bad++;
    printf("%s\n", bad ? "FAIL" : "PASS");
    cudaFree(gx); cudaFree(gy); cudaFree(gz);
    free(x); free(y); free(z);
    return bad != 0;
}
