// Kernels of many kinds, with no launch in sight.
#include <cooperative_groups.h>
#include <cstdint>
#include <cuda_fp16.h>

__global__ void saxpy(int n, float a, const float* x, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = a * x[i] + y[i];
}

__global__ void copy4(const float* __restrict__ in, float* __restrict__ out, int n) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) *reinterpret_cast<float4*>(out + i) = *reinterpret_cast<const float4*>(in + i);
}

template <typename T, int TILE>
__global__ void transposeTiled(T* out, const T* in, int width, int height) {
  __shared__ T tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  if (x < height && y < width) out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void laplace(const double* u, double* v, int nx, int ny, int nz) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  int k = blockIdx.z * blockDim.z + threadIdx.z;
  if (i < 1 || j < 1 || k < 1 || i >= nx - 1 || j >= ny - 1 || k >= nz - 1) return;
  size_t c = (size_t(k) * ny + j) * nx + i;
  v[c] = u[c - 1] + u[c + 1] + u[c - nx] + u[c + nx] + u[c - nx * ny] + u[c + nx * ny] - 6 * u[c];
}

__global__ void spmv(int rows, const int* rowStart, const int* column, const float* value, const float* x, float* y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int j = rowStart[r]; j < rowStart[r + 1]; j++) sum += value[j] * x[column[j]];
  y[r] = sum;
}

__global__ void scatter(float* out, const float* in, const int64_t* where, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) out[where[i]] = in[i];
}

__global__ void embed(const int* ids, const half* table, half* out, int tokens, int dim, int vocabulary) {
  int id = ids[blockIdx.x];
  for (int d = threadIdx.x; d < dim; d += blockDim.x) out[blockIdx.x * dim + d] = table[id * dim + d];
}

__global__ void histogram(const int* data, unsigned* counts, int n) {
  __shared__ unsigned local[128];
  if (threadIdx.x < 128) local[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&local[data[i]], 1);
  __syncthreads();
  if (threadIdx.x < 128) atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

__global__ void binFloats(const float* x, int* counts, int n, int numBins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(counts + int(x[i] * numBins), 1);
}

__global__ void compact(const float* in, float* out, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] > 0) out[atomicAdd(count, 1)] = in[i];
}

__global__ void softmax(const float* in, float* out, int rows, int cols) {
  extern __shared__ float partial[];
  const float* row = in + blockIdx.x * cols;
  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += expf(row[c]);
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) partial[threadIdx.x] += partial[threadIdx.x + s];
    __syncthreads();
  }
  for (int c = threadIdx.x; c < cols; c += blockDim.x) out[blockIdx.x * cols + c] = expf(row[c]) / partial[0];
}

struct Body {
  float3 position, velocity;
  float mass;
};
__global__ void attract(const Body* bodies, float3* force, int count, float softening) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float3 f = {0, 0, 0};
  for (int j = 0; j < count; j++) {
    float dx = bodies[j].position.x - bodies[i].position.x;
    f.x += bodies[j].mass * dx * rsqrtf(dx * dx + softening);
  }
  force[i] = f;
}

typedef struct {
  int width, height;
  float* elements;
} Matrix;
__global__ void product(Matrix A, Matrix B, Matrix C) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int e = 0; e < A.width; ++e) sum += A.elements[row * A.width + e] * B.elements[e * B.width + col];
  C.elements[row * C.width + col] = sum;
}

namespace image {
enum class Edge { Clamp, Zero };
__constant__ float weights[49];
__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h, int channels, int radius, Edge edge) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  for (int c = 0; c < channels; c++) {
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
      for (int dx = -radius; dx <= radius; dx++) {
        int u = min(max(x + dx, 0), w - 1), v = min(max(y + dy, 0), h - 1);
        if (edge == Edge::Clamp || (u == x + dx && v == y + dy))
          sum += weights[(dy + radius) * (2 * radius + 1) + dx + radius] * in[(v * w + u) * channels + c];
      }
    out[(y * w + x) * channels + c] = sum / 49;
  }
}
}  // namespace image

__global__ void smooth(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

__global__ void correlate(const float* signal, const float* taps, float* out, int length, int kernelSize) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= length - kernelSize + 1) return;
  float sum = 0;
  for (int j = 0; j < kernelSize; j++) sum += signal[i + j] * taps[j];
  out[i] = sum;
}

__global__ void addBias(float* x, const float* bias, int N, int C, int H, int W) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N * C * H * W) x[i] += bias[i / (H * W) % C];
}

__global__ void warpPerRow(const float* A, int lda, const float* x, float* y, int m, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= m) return;
  float sum = 0;
  for (int j = lane; j < n; j += 32) sum += A[row * lda + j] * x[j];
  for (int d = 16; d; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0) y[row] = sum;
}

__global__ void reverse(int* d, int n) {
  __shared__ int s[64];
  s[threadIdx.x] = d[threadIdx.x];
  __syncthreads();
  d[threadIdx.x] = s[n - threadIdx.x - 1];
}

__global__ void twoPhases(float* a, float* b, int n) {
  auto grid = cooperative_groups::this_grid();
  for (int i = grid.thread_rank(); i < n; i += grid.size()) a[i] *= 2;
  grid.sync();
  for (int i = grid.thread_rank(); i < n; i += grid.size()) b[i] = a[n - 1 - i];
}

__global__ void sample(cudaTextureObject_t texture, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = tex1Dfetch<float>(texture, i);
}
