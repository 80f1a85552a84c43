#define ROW (blockIdx.y * blockDim.y + threadIdx.y)
#define COLUMN (blockIdx.x * blockDim.x + threadIdx.x)
#define GRID(across, down) dim3((across + 15) / 16, (down + 15) / 16), dim3(16, 16)

__global__ void wrongLeading(const float* A, const float* B, float* C, int M, int N, int K) {
  int row = ROW, col = COLUMN;
  if (row >= M || col >= K) return;
  float sum = 0;
  for (int i = 0; i < N; i++) sum += A[row * K + i] * B[i * K + col]; // expect: out-of-bounds
  C[row * K + col] = sum;
}
void multiply(const float* A, const float* B, float* C, int M, int N, int K) { wrongLeading<<<GRID(K, M)>>>(A, B, C, M, N, K); }

__global__ void rowTimesHeight(const float* in, float* out, int width, int height) {
  int y = ROW, x = COLUMN;
  if (x < width && y < height) out[y * width + x] = in[y * height + x]; // expect: incomplete-grid
}
void copy(const float* in, float* out, int width, int height) { rowTimesHeight<<<GRID(width, height)>>>(in, out, width, height); }

__global__ void orForAnd(float* out, int width, int height) {
  int y = ROW, x = COLUMN;
  if (x < width || y < height) out[y * width + x] = 1; // expect: missing-bounds-check
}
void fill(float* out, int width, int height) { orForAnd<<<GRID(width, height)>>>(out, width, height); }

__global__ void rowAbove(const float* in, float* out, int width, int height) {
  int y = ROW, x = COLUMN;
  if (x < width && y < height) out[y * width + x] = in[(y - 1) * width + x]; // expect: out-of-bounds
}
void shift(const float* in, float* out, int width, int height) { rowAbove<<<GRID(width, height)>>>(in, out, width, height); }

__global__ void pitched(const float* in, float* out, int width, int height, int pitch) {
  int y = ROW, x = COLUMN;
  if (x < width && y < height) out[y * width + x] = in[y * pitch + x];
}
void crop(const float* in, float* out, int width, int height, int pitch) { pitched<<<GRID(width, height)>>>(in, out, width, height, pitch); }

__global__ void noBlock(float* out, int n) {
  int i = threadIdx.x;
  if (i < n) out[i] = 1; // expect: incomplete-grid
}
void ones(float* out, int n) { noBlock<<<(n + 255) / 256, 256>>>(out, n); }
