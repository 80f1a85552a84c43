__global__ void byOther(const float* a, float* y, int m, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m) return;
  float sum = 0;
  for (int j = 0; j < n; j++) sum += a[i * n + j]; // allow: uncoalesced-access
  y[i] = sum;
}
void sumRows(const float* a, float* y, int m, int n) {
  byOther<<<(m + 127) / 128, 128>>>(a, y, m, n);
}
__global__ void inclusive(const float* a, float* y, int m, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m) return;
  float sum = 0;
  for (int j = 1; j <= n; j++) sum += a[i * n + j - 1]; // allow: uncoalesced-access
  y[i] = sum;
}
void sumThrough(const float* a, float* y, int m, int n) { inclusive<<<(m + 127) / 128, 128>>>(a, y, m, n); }
__global__ void invert(float* image, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width * height) image[i] = -image[i];
}
void invertAll(float* image, int width, int height) {
  invert<<<(width * height + 255) / 256, 256>>>(image, width, height);
}
__global__ void pairs(const float* a, float* total, int n) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  if (i < n) atomicAdd(total, a[i]);
  if (i + blockDim.x < n) atomicAdd(total, a[i + blockDim.x]);
}
void sumPairs(const float* a, float* total, int n) { pairs<<<(n + 511) / 512, 256>>>(a, total, n); }
// A pitch may count the grid.
__global__ void twoRows(float* a, int pitch, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = a[pitch + i];
}
void copyRow(float* a, int pitch, int n) { twoRows<<<(pitch + 127) / 128, 128>>>(a, pitch, n); }

__global__ void halves(float* v, int h, int w) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w / 2 && y < h / 2) v[y * (w / 2) + x] = 0;
}
void clear(float* v, int h, int w) {
  halves<<<dim3((w / 2 + 15) / 16, (h / 2 + 15) / 16), dim3(16, 16)>>>(v, h, w);
}
