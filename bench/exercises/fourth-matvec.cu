// y = A x, with A of M rows and N columns. Device pointers.
#include <cuda_runtime.h>

__global__ void matvec(const float *A, const float *x, float *y, int M, int N) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < M) {
        float sum = 0.0f;
        for (int j = 0; j < N; j++) sum += A[row * N + j] * x[j];
        y[row] = sum;
    }
}

extern "C" void solve(const float *A, const float *x, float *y, int M, int N) {
    matvec<<<(M + 127) / 128, 128>>>(A, x, y, M, N);
    cudaDeviceSynchronize();
}
