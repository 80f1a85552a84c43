// Each kernel has one access of interest, marked PROBE with its memory space and operation. It is the kernel's only
// access of that kind, so the kernel's counters are the probe's. measure.sh writes the hardware's counts.
#include <cstdio>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
constexpr int N = 1024;

__global__ void storeUnit(float* out) {
  out[GID] = 1.0f;  // PROBE global store
}
__global__ void storeStride3(float* out) {
  out[3 * GID] = 1.0f;  // PROBE global store
}
__global__ void storeShifted(float* out) {
  out[GID + 3] = 1.0f;  // PROBE global store
}
__global__ void storeColumn(float* out, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  out[col * n + row] = 1.0f;  // PROBE global store
}
__global__ void storeOneAddress(float* out) {
  out[blockIdx.x] = 1.0f;  // PROBE global store
}
__global__ void storeChars(char* out) {
  out[GID] = 1;  // PROBE global store
}
__global__ void storeFloat4(float4* out) {
  out[GID] = make_float4(1, 2, 3, 4);  // PROBE global store
}
__global__ void storeGridStride(float* out, int n) {
#pragma unroll 1
  for (int i = GID; i < n; i += gridDim.x * blockDim.x) out[i] = i;  // PROBE global store
}
__global__ void storeOwnRun(float* out, int run) {
#pragma unroll 1
  for (int k = 0; k < run; k++) out[GID * run + k] = k;  // PROBE global store
}
__global__ void loadShorts(const short* in, float* out) {
  out[GID] = in[GID];  // PROBE global load
}
__global__ void loadCharsShifted(const char* in, float* out) {
  out[GID] = in[GID + 5];  // PROBE global load
}
__global__ void loadFloat2Shifted(const float2* in, float2* out) {
  out[GID] = in[GID + 1];  // PROBE global load
}
__global__ void loadMovedPointer(const float* in, float* out) {
  out[GID] = in[GID];  // PROBE global load
}
__global__ void loadPairs(const float* in, float* out) {
  out[GID] = in[GID / 2];  // PROBE global load
}
__global__ void loadPermuted(const float* in, float* out) {
  out[GID] = in[GID ^ 21];  // PROBE global load
}
__global__ void partialWarp(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x];  // PROBE global load
}
__global__ void evenLanes(const float* in, float* out) {
  if (threadIdx.x % 2 == 0) out[GID] = in[GID];  // PROBE global load
}
__global__ void firstLanesStrided(const float* in, float* out) {
  if (threadIdx.x % 32 < 5) out[GID] = in[GID * 16];  // PROBE global load
}
__global__ void earlyReturn(const float* in, float* out, int n) {
  if (GID >= n) return;
  out[GID] = in[GID];  // PROBE global load
}
__global__ void loopDownColumn(const float* in, float* out, int n) {
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 16; k++) sum += in[k * n + GID];  // PROBE global load
  out[GID] = sum;
}
__global__ void block3d(const float* in, float* out, int n) {
  int flat = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[flat] = in[(threadIdx.z * 4 + threadIdx.y) * n + threadIdx.x];  // PROBE global load
}
__global__ void block12Wide(const float* in, float* out, int n) {
  out[threadIdx.y * blockDim.x + threadIdx.x] = in[threadIdx.y * n + threadIdx.x];  // PROBE global load
}
__global__ void sharedChars(const char* in, char* out) {
  __shared__ char s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedCharsStride8(const char* in, char* out) {
  __shared__ char s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 8];  // PROBE shared load
}
__global__ void sharedShorts(const short* in, short* out) {
  __shared__ short s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedShortsStride32(const short* in, short* out) {
  __shared__ short s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 32];  // PROBE shared load
}
__global__ void sharedBroadcast(const float* in, float* out) {
  __shared__ float s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[blockIdx.x];  // PROBE shared load
}
__global__ void sharedStride3(const float* in, float* out) {
  __shared__ float s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 3];  // PROBE shared load
}
__global__ void sharedTwoWordsOneBank(const float* in, float* out) {
  __shared__ float s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 2 * 32];  // PROBE shared load
}
__global__ void sharedDoubles(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedDoublesStride2(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 2];  // PROBE shared load
}
__global__ void sharedDoublesStride16(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 16];  // PROBE shared load
}
__global__ void sharedDoublesBroadcast(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[blockIdx.x];  // PROBE shared load
}
__global__ void sharedDoublesPairs(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x / 2];  // PROBE shared load
}
__global__ void sharedDoublesHalvesAlike(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 16];  // PROBE shared load
}
__global__ void sharedDoublesAlternate(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 2];  // PROBE shared load
}
__global__ void sharedDoublesHalvesInterleaved(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 16 * 2 + threadIdx.x / 16];  // PROBE shared load
}
__global__ void sharedDoublesPairsStride2(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x / 2 * 2];  // PROBE shared load
}
__global__ void sharedFloat2Shifted(const float2* in, float2* out) {
  __shared__ float2 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x + 1];  // PROBE shared load
}
__global__ void sharedFloat4(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedFloat4Stride2(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 2];  // PROBE shared load
}
__global__ void sharedFloat4Stride3(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 3];  // PROBE shared load
}
__global__ void sharedFloat4Broadcast(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[blockIdx.x];  // PROBE shared load
}
__global__ void sharedFloat4Pairs(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x / 2];  // PROBE shared load
}
__global__ void sharedFloat4Quads(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x / 4];  // PROBE shared load
}
__global__ void sharedFloat4QuartersAlike(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 8];  // PROBE shared load
}
__global__ void sharedFloat4Alternate(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 2];  // PROBE shared load
}
__global__ void sharedFloat4Halves(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x / 16];  // PROBE shared load
}
__global__ void sharedFloat4Transposed(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 8 * 4 + threadIdx.x / 8];  // PROBE shared load
}
__global__ void sharedDoublesHalfWarp(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  if (threadIdx.x < 16) out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedDoublesEvenLanes(const double* in, double* out) {
  __shared__ double s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  if (threadIdx.x % 2 == 0) out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedFloat4QuarterWarp(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedFloat4HalfWarp(const float4* in, float4* out) {
  __shared__ float4 s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  if (threadIdx.x < 16) out[threadIdx.x] = s[threadIdx.x];  // PROBE shared load
}
__global__ void sharedColumnFewLanes(const float* in, float* out) {
  __shared__ float s[N];
  for (int i = threadIdx.x; i < N; i += blockDim.x) s[i] = in[i];
  __syncthreads();
  if (threadIdx.x < 5) out[threadIdx.x] = s[threadIdx.x * 32];  // PROBE shared load
}
__global__ void sharedStoreStride4(const float* in, float* out) {
  __shared__ float s[N];
  s[threadIdx.x * 4] = in[threadIdx.x * 4];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 4];
}
__global__ void sharedStoreOneAddress(const float* in, float* out) {
  __shared__ float s[N];
  s[blockIdx.x] = in[blockIdx.x];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[blockIdx.x];
}
__global__ void sharedStoreChars(const char* in, char* out) {
  __shared__ char s[N];
  s[threadIdx.x] = in[threadIdx.x];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
__global__ void sharedStoreDoubles(const double* in, double* out) {
  __shared__ double s[N];
  s[threadIdx.x] = in[threadIdx.x];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
__global__ void sharedStoreDoublesPairs(const double* in, double* out) {
  __shared__ double s[N];
  s[threadIdx.x / 2] = in[threadIdx.x / 2];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x / 2];
}
__global__ void sharedStoreDoublesOneAddress(const double* in, double* out) {
  __shared__ double s[N];
  s[blockIdx.x] = in[blockIdx.x];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[blockIdx.x];
}
__global__ void sharedStoreFloat4(const float4* in, float4* out) {
  __shared__ float4 s[N];
  s[threadIdx.x] = in[threadIdx.x];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
__global__ void sharedStoreFloat4Stride2(const float4* in, float4* out) {
  __shared__ float4 s[N];
  s[threadIdx.x * 2] = in[threadIdx.x * 2];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 2];
}
__global__ void sharedStoreFloat4OneAddress(const float4* in, float4* out) {
  __shared__ float4 s[N];
  s[blockIdx.x] = in[blockIdx.x];  // PROBE shared store
  __syncthreads();
  out[threadIdx.x] = s[blockIdx.x];
}
__global__ void sharedStoreFloat4QuarterWarp(const float4* in, float4* out) {
  __shared__ float4 s[N];
  if (threadIdx.x < 8) s[threadIdx.x] = in[threadIdx.x];  // PROBE shared store
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = s[threadIdx.x];
}
__global__ void sharedStoreDoublesHalfWarp(const double* in, double* out) {
  __shared__ double s[N];
  if (threadIdx.x < 16) s[threadIdx.x] = in[threadIdx.x];  // PROBE shared store
  __syncthreads();
  if (threadIdx.x < 16) out[threadIdx.x] = s[threadIdx.x];
}
__global__ void sharedTile16(const float* in, float* out) {
  __shared__ float tile[16][16];
  int flat = threadIdx.y * 16 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[flat];
  __syncthreads();
  out[flat] = tile[threadIdx.x][threadIdx.y];  // PROBE shared load
}
__global__ void sharedTile16Padded(const float* in, float* out) {
  __shared__ float tile[16][17];
  int flat = threadIdx.y * 16 + threadIdx.x;
  tile[threadIdx.x][threadIdx.y] = in[flat];  // PROBE shared store
  __syncthreads();
  out[flat] = tile[threadIdx.y][threadIdx.x];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, N * N * sizeof(float));
  cudaMalloc(&out, N * N * sizeof(float));
  cudaMemset(in, 0, N * N * sizeof(float));
  storeUnit<<<4, 256>>>(out);
  storeStride3<<<4, 256>>>(out);
  storeShifted<<<4, 256>>>(out);
  storeColumn<<<dim3(4, 4), dim3(8, 8)>>>(out, N);
  storeOneAddress<<<4, 256>>>(out);
  storeChars<<<4, 256>>>((char*)out);
  storeFloat4<<<4, 256>>>((float4*)out);
  storeGridStride<<<4, 256>>>(out, 8 * N);
  storeOwnRun<<<4, 256>>>(out, 4);
  loadShorts<<<4, 256>>>((short*)in, out);
  loadCharsShifted<<<4, 256>>>((char*)in, out);
  loadFloat2Shifted<<<4, 256>>>((float2*)in, (float2*)out);
  loadMovedPointer<<<4, 256>>>(in + 1, out);
  loadPairs<<<4, 256>>>(in, out);
  loadPermuted<<<4, 256>>>(in, out);
  partialWarp<<<1, 20>>>(in, out);
  evenLanes<<<4, 256>>>(in, out);
  firstLanesStrided<<<4, 256>>>(in, out);
  earlyReturn<<<1, 32>>>(in, out, 9);
  loopDownColumn<<<4, 256>>>(in, out, N);
  block3d<<<1, dim3(4, 4, 4)>>>(in, out, N);
  block12Wide<<<1, dim3(12, 2)>>>(in, out, N);
  sharedChars<<<1, 32>>>((char*)in, (char*)out);
  sharedCharsStride8<<<1, 32>>>((char*)in, (char*)out);
  sharedShorts<<<1, 32>>>((short*)in, (short*)out);
  sharedShortsStride32<<<1, 32>>>((short*)in, (short*)out);
  sharedBroadcast<<<1, 32>>>(in, out);
  sharedStride3<<<1, 32>>>(in, out);
  sharedTwoWordsOneBank<<<1, 32>>>(in, out);
  sharedDoubles<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesStride2<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesStride16<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesBroadcast<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesPairs<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesHalvesAlike<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesAlternate<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesHalvesInterleaved<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesPairsStride2<<<1, 32>>>((double*)in, (double*)out);
  sharedFloat2Shifted<<<1, 32>>>((float2*)in, (float2*)out);
  sharedFloat4<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Stride2<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Stride3<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Broadcast<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Pairs<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Quads<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4QuartersAlike<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Alternate<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Halves<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4Transposed<<<1, 32>>>((float4*)in, (float4*)out);
  sharedDoublesHalfWarp<<<1, 32>>>((double*)in, (double*)out);
  sharedDoublesEvenLanes<<<1, 32>>>((double*)in, (double*)out);
  sharedFloat4QuarterWarp<<<1, 32>>>((float4*)in, (float4*)out);
  sharedFloat4HalfWarp<<<1, 32>>>((float4*)in, (float4*)out);
  sharedColumnFewLanes<<<1, 32>>>(in, out);
  sharedStoreStride4<<<1, 32>>>(in, out);
  sharedStoreOneAddress<<<1, 32>>>(in, out);
  sharedStoreChars<<<1, 32>>>((char*)in, (char*)out);
  sharedStoreDoubles<<<1, 32>>>((double*)in, (double*)out);
  sharedStoreDoublesPairs<<<1, 32>>>((double*)in, (double*)out);
  sharedStoreDoublesOneAddress<<<1, 32>>>((double*)in, (double*)out);
  sharedStoreFloat4<<<1, 32>>>((float4*)in, (float4*)out);
  sharedStoreFloat4Stride2<<<1, 32>>>((float4*)in, (float4*)out);
  sharedStoreFloat4OneAddress<<<1, 32>>>((float4*)in, (float4*)out);
  sharedStoreFloat4QuarterWarp<<<1, 32>>>((float4*)in, (float4*)out);
  sharedStoreDoublesHalfWarp<<<1, 32>>>((double*)in, (double*)out);
  sharedTile16<<<1, dim3(16, 16)>>>(in, out);
  sharedTile16Padded<<<1, dim3(16, 16)>>>(in, out);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  cudaFree(in);
  cudaFree(out);
}
