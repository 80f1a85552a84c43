#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int TILE = 16;

struct Matrix {
    int rows, cols;
    float *data;
    __device__ float &at(int r, int c) const { return data[r * cols + c]; }
};

__global__ void multiply(Matrix A, Matrix B, Matrix C) {
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float acc = 0.0f;
    for (int t = 0; t < (A.cols + TILE - 1) / TILE; ++t) {
        if (row < A.rows && t * TILE + tx < A.cols) As[ty][tx] = A.at(row, t * TILE + tx);
        else As[ty][tx] = 0.0f;
        if (col < B.cols && t * TILE + ty < B.rows) Bs[ty][tx] = B.at(t * TILE + ty, col);
        else Bs[ty][tx] = 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; ++k) acc += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < C.rows && col < C.cols) C.at(row, col) = acc;
}

Matrix onDevice(int rows, int cols, const float *from = nullptr) {
    Matrix m{rows, cols, nullptr};
    cudaMalloc(&m.data, sizeof(float) * rows * cols);
    if (from) cudaMemcpy(m.data, from, sizeof(float) * rows * cols, cudaMemcpyHostToDevice);
    return m;
}

int main() {
    int M = 70, K = 45, N = 100;
    std::vector<float> a(M * K, 1.0f), b(K * N, 2.0f), c(M * N);
    Matrix A = onDevice(M, K, a.data());
    Matrix B = onDevice(K, N, b.data());
    Matrix C = onDevice(M, N);
    dim3 threads(TILE, TILE);
    dim3 blocks((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
    multiply<<<blocks, threads>>>(A, B, C);
    cudaMemcpy(c.data(), C.data, c.size() * sizeof(float), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (float v : c) wrong += v != 2.0f * K;
    printf("%d wrong\n", wrong);
    for (Matrix m : {A, B, C}) cudaFree(m.data);
}
