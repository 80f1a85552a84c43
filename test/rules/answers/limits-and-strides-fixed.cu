__global__ void stride(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] = 1;
}
__global__ void count(const int* keys, int* bins) {
  int bin = keys[threadIdx.x];
  if (bin >= 0 && bin <= 25) atomicAdd(&bins[bin], 1);
  int clamped = min(keys[threadIdx.x], 26);
  if (clamped == 26) return;
  atomicAdd(&bins[clamped], 1);
}
struct Table { const float* data; int cols; };
__global__ void tiles(Table a, float* out) {
  __shared__ float tile[16];
  float sum = 0;
  for (int t = 0; t < (a.cols + 15) / 16; t++) {
    tile[threadIdx.x] = t * 16 + threadIdx.x < a.cols ? a.data[t * 16 + threadIdx.x] : 0;
    __syncthreads();
    sum += tile[15 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void own(const int* keys, const float* data, float* out) {
  int* bins;
  cudaMalloc(&bins, 26 * sizeof(int));
  cudaMemset(bins, 0, 26 * sizeof(int));
  stride<<<4, 64>>>(out, 5000);
  count<<<1, 64>>>(keys, bins);
  tiles<<<1, 16>>>(Table{data, 45}, out);
  cudaFree(bins);
}
__global__ void sums(const float* in, float* out, int n) {
  __shared__ float partial[256];
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) sum += in[j];
  partial[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x == 0) *out = partial[1];
}
void sum(const float* in, float* out, int n) { sums<<<1, 256>>>(in, out, n); }
__global__ void rows(float* out, int rows, int cols) {
  for (int j = threadIdx.x; j < cols; j += blockDim.x) out[blockIdx.x * cols + j] = 0;
}
__global__ void paddedRows(float* out, int apart) { out[blockIdx.x * apart + threadIdx.x] = 0; }
void clear(float* out, int m, int n) {
  rows<<<m, 256>>>(out, m, n);
  paddedRows<<<m, 32>>>(out, n);
}

__global__ void phases(float* v, int n) {
  for (int t = 0; t < ceilf(n / 16.0); t++) {
    if (t * 16 + threadIdx.x < n) v[t * 16 + threadIdx.x] = 0;
    __syncthreads();
  }
}
void inPhases(float* v) { phases<<<1, 16>>>(v, 100); }
