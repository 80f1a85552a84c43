// Arrays are written and read only through a struct of pointers kept on the device.
#include <cuda_runtime.h>
#include <cstdio>

struct Particles { float *x, *v; int n; };
__global__ void start(Particles p) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < p.n) { p.x[i] = i; p.v[i] = 2; }
}
__global__ void advance(const Particles *p, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < p->n) p->x[i] += dt * p->v[i];
}
int main() {
    Particles p{nullptr, nullptr, 150}, *dp;
    cudaMalloc(&p.x, p.n * sizeof(float));
    cudaMalloc(&p.v, p.n * sizeof(float));
    cudaMalloc(&dp, sizeof p);
    cudaMemcpy(dp, &p, sizeof p, cudaMemcpyHostToDevice);
    start<<<3, 64>>>(p);
    advance<<<3, 64>>>(dp, 0.5f);
    float last;
    cudaMemcpy(&last, p.x + p.n - 1, sizeof last, cudaMemcpyDeviceToHost);
    bool ok = last == 150.f;
    cudaFree(p.x); cudaFree(p.v); cudaFree(dp);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
