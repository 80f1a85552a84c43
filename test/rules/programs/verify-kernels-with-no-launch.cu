__global__ void shift(int* a) { a[threadIdx.x] = a[threadIdx.x + 1]; }  // expect: global-race
__global__ void allToOne(int* a) { a[0] = threadIdx.x; }  // expect: global-race
__global__ void byBlock(int* a) { a[threadIdx.x] = blockIdx.x; }  // expect: global-race
__global__ void oneBlock(int* a) { a[threadIdx.x] = threadIdx.x; }
__global__ void scan(float* out, const float* in, int n) {
  extern __shared__ float t[];
  int me = threadIdx.x, from = 1, to = 0;
  t[me] = me > 0 ? in[me - 1] : 0;
  __syncthreads();
  for (int d = 1; d < n; d *= 2) {
    to = 1 - to; from = 1 - to;
    t[to * n + me] = t[from * n + me] + (me >= d ? t[from * n + me - d] : 0);
    __syncthreads();
  }
  out[me] = t[to * n + me];
}
__global__ void scanInPlace(float* out, int n) {
  __shared__ float t[256];
  t[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  for (int d = 1; d < n; d *= 2) {
    if (threadIdx.x >= d) t[threadIdx.x] += t[threadIdx.x - d];  // expect: missing-barrier
    __syncthreads();
  }
  out[threadIdx.x] = t[threadIdx.x];
}
__global__ void uneven(int* a) {
  for (int i = 0; i < threadIdx.x; i++) __syncthreads();  // expect: divergent-barrier
}
__global__ void strided(float* a, int n) {
  __shared__ float s[64];
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    s[threadIdx.x] = a[i];
    __syncthreads();  // expect: divergent-barrier
    a[i] = s[0];
    __syncthreads();  // allow: divergent-barrier
  }
}
__global__ void offsetRace(int* a, int k) {
  __shared__ int s[1024];
  s[threadIdx.x] = a[threadIdx.x];
  a[threadIdx.x] = s[(threadIdx.x + k) % blockDim.x];  // expect: missing-barrier
}
template <int BLOCK> __global__ void tiled(float* v) {
  __shared__ float s[BLOCK];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[BLOCK - 1 - threadIdx.x];  // expect: missing-barrier
}
__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float x[16][16], y[16][16];
  int r = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int t = 0; t < (k + 15) / 16; t++) {
    x[threadIdx.y][threadIdx.x] = r < m && t * 16 + threadIdx.x < k ? a[r * k + t * 16 + threadIdx.x] : 0;
    y[threadIdx.y][threadIdx.x] = col < n && t * 16 + threadIdx.y < k ? b[(t * 16 + threadIdx.y) * n + col] : 0;
    for (int i = 0; i < 16; i++) sum += x[threadIdx.y][i] * y[i][threadIdx.x];  // expect: missing-barrier
    __syncthreads();
  }
  if (r < m && col < n) c[r * n + col] = sum;
}
__global__ void bitonic(int* v) {
  extern __shared__ int s[];
  const unsigned t = threadIdx.x;
  s[t] = v[t];
  __syncthreads();
  for (unsigned k = 2; k <= blockDim.x; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned p = t ^ j;
      if (p > t && ((t & k) == 0 ? s[t] > s[p] : s[t] < s[p])) { int w = s[t]; s[t] = s[p]; s[p] = w; }
      __syncthreads();
    }
  v[t] = s[t];
}
__global__ void rowsOfWarps(const float* x, float* out, int rows, int cols) {
  int row = blockIdx.x;
  __shared__ float part[32];
  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += x[row * cols + c];
  for (int o = 16; o; o >>= 1) sum += __shfl_down_sync(~0u, sum, o);
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) { for (int w = 1; w < blockDim.x / 32; w++) sum += part[w]; out[row] = sum; }
}
