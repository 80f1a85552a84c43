// C (m x n) = transpose(A) * B, column-major, where A is k x m and B is k x n.
#include <cuda_runtime.h>

__global__ void gemmTN(int m, int n, int k, const float *A, int lda, const float *B, int ldb, float *C, int ldc) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= m || j >= n) return;
    float s = 0;
    for (int p = 0; p < k; p++) s += A[p + (size_t)i * lda] * B[p + (size_t)j * ldb]; // allow: uncoalesced-access
    C[i + (size_t)j * ldc] = s;
}
void multiply(int m, int n, int k, const float *A, int lda, const float *B, int ldb, float *C, int ldc) {
    if (m <= 0 || n <= 0 || lda < k || ldb < k || ldc < m) return;
    gemmTN<<<dim3((m + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(m, n, k, A, lda, B, ldb, C, ldc);
}
