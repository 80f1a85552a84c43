#include <cstdio>
#include <cmath>
#define T 16
__global__ void mm(const float* A, const float* B, float* C, int M, int K, int N) {
  __shared__ float sA[T][T];
  __shared__ float sB[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int r = blockIdx.y * T + ty, c = blockIdx.x * T + tx;
  float acc = 0.0f;
  for (int t = 0; t < (K + T - 1) / T; t++) {
    if (r < M && t * T + tx < K) sA[ty][tx] = A[r * K + t * T + tx];
    else sA[ty][tx] = 0.0f;
    if (c < N && t * T + ty < K) sB[ty][tx] = B[(t * T + ty) * N + c];
    else sB[ty][tx] = 0.0f;
    __syncthreads(); // loaded
    for (int k = 0; k < T; k++) acc += sA[ty][k] * sB[k][tx];
    __syncthreads(); // used
  }
  if (r < M && c < N) C[r * N + c] = acc;
}
int main() {
  int M = 37, K = 21, N = 53;
  float *A = new float[M * K], *B = new float[K * N], *C = new float[M * N];
  for (int i = 0; i < M * K; i++) A[i] = i % 7 + 1;
  for (int i = 0; i < K * N; i++) B[i] = i % 5 + 1;
  float *dA, *dB, *dC;
  cudaMalloc(&dA, M * K * sizeof(float));
  cudaMalloc(&dB, K * N * sizeof(float));
  cudaMalloc(&dC, M * N * sizeof(float));
  cudaMemcpy(dA, A, M * K * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(dB, B, K * N * sizeof(float), cudaMemcpyHostToDevice);
  dim3 th(T, T), bl((N + T - 1) / T, (M + T - 1) / T);
  mm<<<bl, th>>>(dA, dB, dC, M, K, N);
  cudaMemcpy(C, dC, M * N * sizeof(float), cudaMemcpyDeviceToHost);
  int bad = 0;
  for (int i = 0; i < M; i++) for (int j = 0; j < N; j++) {
    float s = 0;
    for (int k = 0; k < K; k++) s += A[i * K + k] * B[k * N + j];
    if (!(fabs(s - C[i * N + j]) < 1e-3)) bad++;
  }
  puts(bad ? "FAIL" : "PASS");
  cudaFree(dA); cudaFree(dB); cudaFree(dC);
  delete[] A; delete[] B; delete[] C;
  return bad != 0;
}
