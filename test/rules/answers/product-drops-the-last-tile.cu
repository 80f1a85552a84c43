#include <cstdio>
#include <cstdlib>
#include <vector>

#define CK(call) do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { \
      fprintf(stderr, "%s:%d %s\n", __FILE__, __LINE__, cudaGetErrorString(e_)); \
      exit(1); \
    } \
  } while (0)

template <int T>
__global__ void mm(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[T][T], b[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int r = blockIdx.y * T + ty, c = blockIdx.x * T + tx;
  float acc = 0;
  for (int t = 0; t < K / T; t++) { // expect: incomplete-grid
    a[ty][tx] = r < M && t * T + tx < K ? A[r * K + t * T + tx] : 0;
    b[ty][tx] = c < N && t * T + ty < K ? B[(t * T + ty) * N + c] : 0;
    __syncthreads();
    for (int k = 0; k < T; k++) acc += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  if (r < M && c < N) C[r * N + c] = acc;
}

int main() {
  int M = 100, N = 70, K = 50;
  float *A, *B, *C;
  CK(cudaMallocManaged(&A, M * K * 4));
  CK(cudaMallocManaged(&B, K * N * 4));
  CK(cudaMallocManaged(&C, M * N * 4));
  for (int i = 0; i < M * K; i++) A[i] = i % 7;
  for (int i = 0; i < K * N; i++) B[i] = i % 5;
  mm<16><<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  printf("%f\n", C[M * N - 1]);
  cudaFree(A); cudaFree(B); cudaFree(C);
}
