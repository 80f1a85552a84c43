// A grid from the number of multiprocessors, a constant behind sizeof, blocks of 1024, a filter, and numbers in braces.
#include <algorithm>
#include <cstdio>
#include <vector>
__global__ void stride(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += blockDim.x * gridDim.x) v[i] = 1; // expect: out-of-bounds
}
void onEveryMultiprocessor() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  float* v;
  cudaMalloc(&v, 1000 * sizeof(float));
  stride<<<device.multiProcessorCount, 128>>>(v, 1000);
  cudaFree(v);
}
const int BLOCKS = 32 < 100 ? 32 : 100;
__global__ void perBlock(float* v) { v[blockIdx.x] = 1; } // expect: missing-bounds-check|out-of-bounds
void behindSizeOf() {
  float* v;
  cudaMalloc(&v, sizeof(float[BLOCKS]) / 2);
  perBlock<<<BLOCKS, 1>>>(v);
  cudaFree(v);
}
__global__ void wide(float* v, int n) {
  int i = threadIdx.x;
  if (i < n) v[i] = 0; // expect: incomplete-grid
}
void clear(float* v, int n) { wide<<<(n + 1023) / 1024, 1024>>>(v, n); }
__global__ void filter(float* out, int rows, int cols, int high, int wide) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows - high + 1 && c < cols - wide + 1) out[r * (cols - wide + 1) + c] = 0;
}
void valid(float* out, int rows, int cols, int high, int wide) {
  int x = rows - high + 1, y = cols - wide + 1;
  filter<<<dim3((x + 15) / 16, (y + 15) / 16), dim3(16, 16)>>>(out, rows, cols, high, wide); // expect: incomplete-grid
}
__global__ void negate(int* v) { v[threadIdx.x] = -v[threadIdx.x]; }
void braces() {
  std::vector<int> host = {3, 1, 2};
  int* v;
  cudaMalloc(&v, 3 * sizeof(int));
  cudaMemcpy(v, host.data(), 3 * sizeof(int), cudaMemcpyHostToDevice);
  negate<<<1, 3>>>(v); // expect: unused-result
  
  for (int each : host) printf("%d", each);
  cudaFree(v);
}
__global__ void table(int* v, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y;
  if (c < cols) v[r * cols + c] = 0; // expect: out-of-bounds|missing-bounds-check
}
void typed() {
  int rows, cols, *v;
  scanf("%d %d", &rows, &cols);
  cudaMalloc(&v, rows * rows * sizeof(int));
  table<<<dim3((cols + 63) / 64, rows), 64>>>(v, rows, cols);
  cudaFree(v);
}
