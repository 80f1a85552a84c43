#include <cuda_pipeline.h>
__global__ void dot(const float* a, const float* b, float* out, int n) {
  float sum; // expect: uninitialised-read
  for (int k = 0; k < n; k++) sum += a[k] * b[k];
  if (threadIdx.x == 0) *out = sum;
}
__global__ void largest(const float* a, float* out, int n) {
  float best; // expect: uninitialised-read
  for (int k = 0; k < n; k++) best = fmaxf(best, a[k]);
  out[threadIdx.x] = best;
}
__global__ void unsetRegisters(const float* a, float* out) {
  float acc[4]; // expect: uninitialised-read
  for (int k = 0; k < 4; k++) acc[k] += a[k];
  out[threadIdx.x] = acc[0];
}
__global__ void setWhereUsed(const float* a, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x;
  if (i < n) x = a[i];
  __syncthreads();
  if (i < n) out[i] = x;
}
__global__ void setInOneRound(const float* a, float* out) {
  float x;
  for (int k = 0; k < 1000; k++)
    if (k == 500) x = a[k];
  out[threadIdx.x] = x;
}
__global__ void binsNotCleared(const unsigned char* data, unsigned* out) {
  __shared__ unsigned bins[256];
  atomicAdd(&bins[data[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x]; // expect: uninitialised-read
}
__global__ void tailNotPadded(const float* in, float* sums, int n) {
  __shared__ float s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i < n) s[t] = in[i];
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) s[t] += s[t + step]; // expect: uninitialised-read
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = s[0];
}
__global__ void garbageIsDropped(const float* in, float* out, int n) {
  __shared__ float s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i < n) s[t] = in[i];
  __syncthreads();
  float doubled = 2 * s[t];
  if (i < n) out[i] = doubled;
}
__global__ void staleTile(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    if (row < n && k0 + tx < n) as[ty][tx] = a[row * n + k0 + tx];
    if (col < n && k0 + ty < n) bs[ty][tx] = b[(k0 + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += as[ty][k] * bs[k][tx]; // expect: uninitialised-read
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}
__global__ void copyNotAwaited(const float4* in, float4* out) {
  __shared__ float4 s[128];
  __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], 16);
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = s[127 - threadIdx.x]; // expect: uninitialised-read
}
__global__ void halfAWarp(float* v) {
  float x = v[threadIdx.x];
  if (threadIdx.x < 16) x += __shfl_down_sync(0xffffffff, x, 1); // expect: warp-mask
  v[threadIdx.x] = x;
}
__global__ void tailOfAWarp(const float* in, float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = in[i];
  for (int d = 16; d > 0; d /= 2) x += __shfl_down_sync(0xffffffff, x, d); // expect: warp-mask
  if (threadIdx.x % 32 == 0) atomicAdd(total, x);
}
__global__ void everyFloat(const float* in, float4* out) {
  out[threadIdx.x] = *reinterpret_cast<const float4*>(in + threadIdx.x); // expect: misaligned-access
}
__global__ void waitIfPositive(const float* in, float* out) {
  if (threadIdx.x < 64 && in[threadIdx.x] > 0) __syncthreads(); // expect: divergent-barrier
  out[threadIdx.x] = 1;
}
__global__ void clearAndCount(const int* data, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 64) bins[i] = 0; // expect: global-race
  __syncthreads();
  if (i < n) atomicAdd(&bins[data[i]], 1);
}
__global__ void blockStride(const float* in, float* total, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x)
    atomicAdd(total, in[i]); // expect: incomplete-grid // allow: atomic-contention
}
__global__ void oddTree(const float* in, float* out) {
  __shared__ float s[100];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step]; // expect: incomplete-grid
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = s[0];
}

void launchAll(float* a, float* b, float* c, float4* in4, float4* out4, int* data, int* bins) {
  const int n = 1000;
  tailNotPadded<<<4, 256>>>(a, b, n);
  garbageIsDropped<<<4, 256>>>(a, b, n);
  staleTile<<<dim3(63, 63), dim3(16, 16)>>>(a, b, c, n);
  copyNotAwaited<<<1, 128>>>(in4, out4);
  tailOfAWarp<<<4, 256>>>(a, b, n);
  clearAndCount<<<4, 256>>>(data, bins, n);
  blockStride<<<2, 128>>>(a, b, n);
  oddTree<<<1, 100>>>(a, b);
}
