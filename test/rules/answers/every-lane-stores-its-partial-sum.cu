#include <algorithm>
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

__global__ void spmv(int rows, const int* ptr, const int* col, const float* val, const float* x, float* y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x & 31;
  if (row >= rows) return;
  float s = 0;
  for (int j = ptr[row] + lane; j < ptr[row + 1]; j += 32) s += val[j] * x[col[j]];
  for (int o = 16; o; o >>= 1) s += __shfl_down_sync(~0u, s, o);
  y[row] = s; // expect: global-race
}
template <class T> T* up(const std::vector<T>& v) {
  T* p;
  CK(cudaMalloc(&p, v.size() * sizeof(T)));
  CK(cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice));
  return p;
}

int main() {
  int n = 501;
  std::vector<int> ptr{0}, col;
  std::vector<float> val, x(n, 1), y(n);
  for (int i = 0; i < n; i++) {
    for (int j = std::max(0, i - 1); j <= std::min(n - 1, i + 1); j++) { col.push_back(j); val.push_back(2); }
    ptr.push_back(col.size());
  }
  int *p = up(ptr), *c = up(col);
  float *v = up(val), *dx = up(x), *dy = up(y);
  spmv<<<(n * 32 + 127) / 128, 128>>>(n, p, c, v, dx, dy);
  CK(cudaGetLastError());
  CK(cudaMemcpy(y.data(), dy, n * sizeof(float), cudaMemcpyDeviceToHost));
  printf("%f\n", y[n - 1]);
  cudaFree(p); cudaFree(c); cudaFree(v); cudaFree(dx); cudaFree(dy);
}
