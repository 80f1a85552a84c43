// Tiled product: C (M x N) = A (M x K) * B (K x N).
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <vector>

#define TILE 16

__global__ void matMul(const float *A, const float *B, float *C, int M, int K, int N) {
    __shared__ float As[TILE][TILE];
    __shared__ float Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int col = blockIdx.x * TILE + tx;
    float sum = 0.0f;
    for (int t = 0; t < (K + TILE - 1) / TILE; t++) {
        if (row < M && t * TILE + tx < K) As[ty][tx] = A[row * K + t * TILE + tx];
        else As[ty][tx] = 0.0f;
        if (col < N && t * TILE + ty < K) Bs[ty][tx] = B[(t * TILE + ty) * N + col];
        else Bs[ty][tx] = 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < M && col < N) C[row * N + col] = sum;
}

void multiply(const std::vector<float> &A, const std::vector<float> &B, std::vector<float> &C,
              int M, int K, int N) {
    float *dA, *dB, *dC;
    cudaMalloc(&dA, M * K * sizeof(float));
    cudaMalloc(&dB, K * N * sizeof(float));
    cudaMalloc(&dC, M * N * sizeof(float));
    cudaMemcpy(dA, A.data(), A.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(dB, B.data(), B.size() * sizeof(float), cudaMemcpyHostToDevice);
    dim3 block(TILE, TILE);
    dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    matMul<<<grid, block>>>(dA, dB, dC, M, K, N);
    cudaMemcpy(C.data(), dC, C.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dA);
    cudaFree(dB);
    cudaFree(dC);
}

int main() {
    const int M = 21, K = 35, N = 43;
    std::vector<float> A(M * K), B(K * N), C(M * N);
    for (int i = 0; i < M * K; i++) A[i] = i % 11 + 1;
    for (int i = 0; i < K * N; i++) B[i] = i % 13 + 1;
    multiply(A, B, C, M, K, N);

    bool ok = true;
    for (int r = 0; r < M; r++)
        for (int c = 0; c < N; c++) {
            float want = 0;
            for (int j = 0; j < K; j++) want += A[r * K + j] * B[j * N + c];
            if (!(std::fabs(C[r * N + c] - want) < 1e-2f)) ok = false;
        }
    puts(ok ? "PASS" : "FAIL");
    return ok ? 0 : 1;
}
