__global__ void gray(const uchar3 *rgb, unsigned char *out, int w, int h) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < w || y < h) {
    uchar3 p = rgb[y * w + x]; // allow: out-of-bounds|missing-bounds-check
    out[y * w + x] = (p.x + p.y + p.z) / 3; // expect: missing-bounds-check
  }
}
int main() {
  const int w = 300, h = 200;
  uchar3 *rgb;
  unsigned char *out;
  cudaMalloc(&rgb, w * h * sizeof(uchar3));
  cudaMalloc(&out, w * h);
  gray<<<dim3((w - 1) / 16 + 1, (h - 1) / 16 + 1), dim3(16, 16)>>>(rgb, out, w, h);
  cudaFree(rgb);
  cudaFree(out);
}
