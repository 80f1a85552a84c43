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

__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  for (int c = 0; c < 3; c++) {
    int sum = 0, cnt = 0;
    for (int dy = -2; dy <= 2; dy++)
      for (int dx = -2; dx <= 2; dx++) {
        int xx = x + dx, yy = y + dy;
        if (xx < 0 || yy < 0 || xx >= w || yy > h) continue;
        sum += in[(yy * w + xx) * 3 + c]; // expect: out-of-bounds
        cnt++;
      }
    out[(y * w + x) * 3 + c] = sum / cnt;
  }
}

int main() {
  const int W = 300, H = 200;
  std::vector<unsigned char> img(W * H * 3, 200);
  unsigned char *a, *b;
  CK(cudaMalloc(&a, img.size()));
  CK(cudaMalloc(&b, img.size()));
  CK(cudaMemcpy(a, img.data(), img.size(), cudaMemcpyHostToDevice));
  dim3 blk(16, 16), grd((W + 15) / 16, (H + 15) / 16);
  blur<<<grd, blk>>>(a, b, W, H);
  CK(cudaGetLastError());
  CK(cudaMemcpy(img.data(), b, img.size(), cudaMemcpyDeviceToHost));
  printf("%d\n", img.back());
  cudaFree(a); cudaFree(b);
}
