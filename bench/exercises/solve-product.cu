// C (M x K) = A (M x N) * B (N x K), row-major. 1 <= M, N, K <= 8192.
#include <cuda_runtime.h>

__global__ void matrix_multiplication_kernel(const float *A, const float *B, float *C, int M, int N, int K) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || col >= K) return;
    float acc = 0.0f;
    for (int i = 0; i < N; i++) acc += A[row * N + i] * B[i * K + col];
    C[row * K + col] = acc;
}

// A, B and C are device pointers.
extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K) {
    dim3 threadsPerBlock(16, 16);
    dim3 blocksPerGrid((K + 15) / 16, (M + 15) / 16);
    matrix_multiplication_kernel<<<blocksPerGrid, threadsPerBlock>>>(A, B, C, M, N, K);
    cudaDeviceSynchronize();
}
