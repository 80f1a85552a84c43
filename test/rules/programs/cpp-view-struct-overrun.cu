struct View {
  float *data;
  int rows, cols;
  __device__ float &operator()(int r, int c) const { return data[r * cols + c]; }
};
__global__ void fill(View m) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < m.cols && c < m.rows) m(r, c) = 1;  // expect: out-of-bounds|missing-bounds-check
}
int main() {
  View m{nullptr, 40, 90};
  cudaMalloc(&m.data, m.rows * m.cols * sizeof(float));
  fill<<<dim3(3, 3), dim3(32, 32)>>>(m);
  cudaFree(m.data);
}
