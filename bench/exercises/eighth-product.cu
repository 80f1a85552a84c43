#include <cstdio>

#define TILE 16

// A is m x k, B is k x n, C is m x n.
__global__ void multiply(const float* A, const float* B, float* C, int m, int k, int n) {
    __shared__ float As[TILE][TILE];
    __shared__ float Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int p = 0; p < (k - 1) / TILE + 1; p++) {
        if (row < m && p * TILE + tx < k) As[ty][tx] = A[row * k + p * TILE + tx];
        else As[ty][tx] = 0;
        if (p * TILE + ty < k && col < n) Bs[ty][tx] = B[(p * TILE + ty) * n + col];
        else Bs[ty][tx] = 0;
        __syncthreads(); // loaded
        for (int i = 0; i < TILE; i++) sum += As[ty][i] * Bs[i][tx];
        __syncthreads(); // used
    }
    if (row < m && col < n) C[row * n + col] = sum;
}

int main() {
    int m = 70, k = 50, n = 90;
    float *A, *B, *C;
    cudaMallocManaged(&A, m * k * sizeof(float));
    cudaMallocManaged(&B, k * n * sizeof(float));
    cudaMallocManaged(&C, m * n * sizeof(float));
    for (int i = 0; i < m * k; i++) A[i] = i % 7;
    for (int i = 0; i < k * n; i++) B[i] = i % 5;

    dim3 threads(TILE, TILE);
    dim3 blocks((n - 1) / TILE + 1, (m - 1) / TILE + 1);
    multiply<<<blocks, threads>>>(A, B, C, m, k, n);
    cudaDeviceSynchronize();

    double total = 0;
    for (int i = 0; i < m * n; i++) total += C[i];
    printf("checksum %.0f\n", total);
    cudaFree(A);
    cudaFree(B);
    cudaFree(C);
}
