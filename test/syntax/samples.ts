export const FIRST = `template <int TILE>
__global__ void __launch_bounds__(256) transpose(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  if (x < n && y < n) {
    tile[threadIdx.y][threadIdx.x] = in[AT(y, x)];
  }
  __syncthreads();
  for (int k = 0; k < 2; k++) out[AT(x, y)] = (float)tile[threadIdx.x][threadIdx.y];
  printf("%d", x);
}
`;

export const HOST = `struct Buffer {
  Buffer(int n) : size(n) { CHECK(cudaMalloc(&data, n * sizeof(float))); }
  float* data;
  int size;
};
void run(Buffer& b) {
  dim3 grid((b.size + 15) / 16, 2);
  transpose<16><<<grid, dim3(16, 16)>>>(b.data, b.data, b.size);
}
`;

export const MACROS = "#define AT(i, j) ((i) * n + (j))\n#define CHECK(call) do { if (call) exit(1); } while (0)\n";

export const LATER = `__global__ void scale(float* x, int n) {
  int i = threadIdx.x;
  if (i < n) x[i] *= 2;
}

int main() {
  scale<<<1, 32>>>(nullptr, 32);
}
`;
