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

constexpr int R = 2, T = 16, S = T + 2 * R;
__constant__ float mask[25];
__global__ void conv(const float* in, float* out, int w, int h) {
  float s[S][S]; // expect: uninitialised-read
  for (int k = threadIdx.y * T + threadIdx.x; k < S * S; k += T * T) {
    int gx = (int)blockIdx.x * T + k % S - R, gy = (int)blockIdx.y * T + k / S - R;
    s[k / S][k % S] = in[min(max(gy, 0), h - 1) * w + min(max(gx, 0), w - 1)];
  }
  __syncthreads();
  int x = blockIdx.x * T + threadIdx.x, y = blockIdx.y * T + threadIdx.y;
  float a = 0;
  for (int j = -R; j <= R; j++)
    for (int i = -R; i <= R; i++)
      a += mask[(j + R) * 5 + i + R] * s[threadIdx.y + R + j][threadIdx.x + R + i];
  if (x < w && y < h) out[y * w + x] = a;
}
void setMask(const float m[25]) { CK(cudaMemcpyToSymbol(mask, m, 25 * sizeof(float))); }

int main() {
  int w = 90, h = 50;
  float m[25], *a, *b;
  for (float& v : m) v = 1.f / 25;
  setMask(m);
  CK(cudaMallocManaged(&a, w * h * 4));
  CK(cudaMallocManaged(&b, w * h * 4));
  std::fill_n(a, w * h, 1.f);
  conv<<<dim3(6, 4), dim3(T, T)>>>(a, b, w, h);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  printf("%f\n", b[0]);
  cudaFree(a); cudaFree(b);
}
