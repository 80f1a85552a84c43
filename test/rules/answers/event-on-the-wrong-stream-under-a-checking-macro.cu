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

__global__ void fill(int* p, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) p[i] = i;
}
__global__ void twice(const int* p, int* q, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) q[i] = 2 * p[i];
}

int main() {
  int n = 1 << 20, *a, *b, last;
  cudaStream_t s1, s2;
  cudaEvent_t ready;
  CK(cudaStreamCreateWithFlags(&s1, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&s2, cudaStreamNonBlocking));
  CK(cudaEventCreate(&ready));
  CK(cudaMalloc(&a, n * sizeof(int)));
  CK(cudaMalloc(&b, n * sizeof(int)));
  fill<<<64, 256, 0, s1>>>(a, n);
  CK(cudaEventRecord(ready, s2));
  CK(cudaStreamWaitEvent(s2, ready, 0));
  twice<<<64, 256, 0, s2>>>(a, b, n); // expect: stream-race
  CK(cudaGetLastError());
  CK(cudaStreamSynchronize(s2));
  CK(cudaMemcpy(&last, b + n - 1, sizeof(int), cudaMemcpyDeviceToHost));
  printf("%d\n", last);
  cudaEventDestroy(ready); cudaStreamDestroy(s1); cudaStreamDestroy(s2);
  cudaFree(a); cudaFree(b);
}
