// C (M x K) = A (M x N) times B (N x K), row-major. All are device pointers.
#include <cuda_runtime.h>

template <int T>
__global__ void gemm(const float *__restrict__ A, const float *__restrict__ B, float *C, int M, int N, int K) {
    __shared__ float a[T * T];
    __shared__ float b[T * T];
    const int x = threadIdx.x % T, y = threadIdx.x / T;
    const int row = blockIdx.y * T + y, col = blockIdx.x * T + x;
    float sum = 0;
    for (int base = 0; base < N; base += T) {
        a[y * T + x] = (row < M && base + x < N) ? A[row * N + base + x] : 0.f;
        b[y * T + x] = (base + y < N && col < K) ? B[(base + y) * K + col] : 0.f;
        __syncthreads();
#pragma unroll
        for (int i = 0; i < T; i++) sum += a[y * T + i] * b[i * T + x];
        __syncthreads();
    }
    if (row < M && col < K) C[row * K + col] = sum;
}

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K) {
    dim3 grid((K + 15) / 16, (M + 15) / 16);
    gemm<16><<<grid, 16 * 16>>>(A, B, C, M, N, K);
    cudaDeviceSynchronize();
}
