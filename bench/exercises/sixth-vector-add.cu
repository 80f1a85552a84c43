#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line) {
    if (code != cudaSuccess) {
        fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
        exit(code);
    }
}

__global__ void vecAdd(const float *A, const float *B, float *C, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 2;
    if (first < n) C[first] = A[first] + B[first];
    if (first + 1 < n) C[first + 1] = A[first + 1] + B[first + 1];
}

void allocate(float **p, int n) { gpuErrchk(cudaMalloc((void **)p, n * sizeof(float))); }

void send(float *device, const float *host, int n) {
    gpuErrchk(cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice));
}

float *randomVector(int n) {
    float *v = (float *)malloc(n * sizeof(float));
    for (int i = 0; i < n; i++) v[i] = rand() / (float)RAND_MAX;
    return v;
}

int main() {
    int n = 10001;
    float *h_A = randomVector(n), *h_B = randomVector(n);
    float *h_C = (float *)calloc(n, sizeof(float));
    float *d_A, *d_B, *d_C;
    allocate(&d_A, n);
    allocate(&d_B, n);
    allocate(&d_C, n);
    send(d_A, h_A, n);
    send(d_B, h_B, n);
    int blocks = (int)ceil(n / 512.0);
    vecAdd<<<blocks, 256>>>(d_A, d_B, d_C, n);
    gpuErrchk(cudaPeekAtLastError());
    gpuErrchk(cudaMemcpy(h_C, d_C, n * sizeof(float), cudaMemcpyDeviceToHost));
    for (int i = 0; i < n; i++) assert(fabs(h_A[i] + h_B[i] - h_C[i]) < 1e-5);
    puts("PASSED");
    cudaFree(d_A); cudaFree(d_B); cudaFree(d_C);
    free(h_A); free(h_B); free(h_C);
}
