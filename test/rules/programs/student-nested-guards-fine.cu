__global__ void blur(const unsigned char *in, unsigned char *out, int w, int h) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < w) {
    if (row < h) {
      int sum = 0, pixels = 0;
      for (int dr = -2; dr < 3; ++dr)
        for (int dc = -2; dc < 3; ++dc) {
          int r = row + dr, c = col + dc;
          if (r > -1 && r < h && c > -1 && c < w) { sum += in[r * w + c]; pixels++; }
        }
      out[row * w + col] = sum / pixels;
    }
  }
}
int main() {
  unsigned char *in, *out;
  cudaMalloc(&in, 75 * 61);
  cudaMalloc(&out, 75 * 61);
  blur<<<dim3(ceilf(75 / 16.f), ceilf(61 / 16.f)), dim3(16, 16)>>>(in, out, 75, 61);
  cudaFree(in);
  cudaFree(out);
}
