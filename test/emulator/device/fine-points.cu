// Faults that lie close to correct code, or are easily told badly. The argument picks one.
#include <cstring>

__global__ void channel(char* image, int c) { image[threadIdx.x * 3 + c] = 1; }
__global__ void fill(char* bytes) { bytes[threadIdx.x] = 1; }
__global__ void masked(int* out, int written, int kept) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  if (t < written) s[t] = t;
  out[t] = (t < kept) * s[t] + 1;
}
__global__ void before(int* a) { a[threadIdx.x] = a[threadIdx.x - 1]; }
__global__ void beforeLocal(int* out) {
  int own[4] = {};
  *out = own[threadIdx.x - 1];
}
__global__ void farOff(int* a, long long i) { a[i] = 1; }
__global__ void rounds(int* out) {
  __shared__ int s[64];
  for (int k = 0; k < 2; k++) {
    s[threadIdx.x] = k;
    __syncthreads();
    for (int j = 0; j < 64; j++) out[threadIdx.x] += s[j];
  }
}
__device__ void wait() { __syncthreads(); }
__global__ void branches(int* out) {
  if (threadIdx.x < 32) out[threadIdx.x] = 1, wait();
  else out[threadIdx.x] = 2, wait();
}
__global__ void unnamed(int* inside) { *inside = threadIdx.x; }
__global__ void lateWriter(int* table, int writer) {
  const int seen = table[threadIdx.x];
  if (blockIdx.x == writer && threadIdx.x == 5) table[5] = seen + 1;
}
__global__ void lanes(int* out, int distance) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x ^ 1] + s[threadIdx.x ^ distance];
}
__global__ void counted(int* out) {
  __shared__ int count;
  if (threadIdx.x + threadIdx.y == 0) count = 0;
  __syncthreads();
  if (threadIdx.y == 0) atomicAdd(&count, 1);
  if (threadIdx.y == 1 && threadIdx.x == 0) *out = count;
}
__global__ void lastOfVector(int4* out) {
  __shared__ __align__(16) int s[4];
  if (threadIdx.x < 4) s[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 0) s[3] = 1;
  if (threadIdx.x == 32) *out = *(int4*)s;
}
__global__ void pairs(const float2* from, float2* to) { to[threadIdx.x] = from[threadIdx.x]; }

int main(int, char** arguments) {
  const auto is = [&](const char* name) { return !strcmp(arguments[1], name); };
  char* bytes;
  int* words;
  cudaMalloc(&bytes, 999), cudaMalloc(&words, 256);
  cudaMemset(words, 0, 256);
  cudaStream_t streams[3];
  for (auto& stream : streams) cudaStreamCreate(&stream);
  for (int k = 0; k < 3; k++) {
    if (is("channels")) channel<<<1, 64, 0, streams[k]>>>(bytes, k);
    if (is("chunks")) fill<<<1, 333, 0, streams[k]>>>(bytes + 333 * k);
    if (is("oneByte")) fill<<<1, 5, 0, streams[k]>>>(bytes + 4 * k);
  }
  if (is("timesZero")) masked<<<1, 32>>>(words, 20, 20);
  if (is("timesOne")) masked<<<1, 32>>>(words, 20, 21);
  if (is("before")) before<<<1, 1>>>(words);
  if (is("beforeLocal")) beforeLocal<<<1, 1>>>(words);
  if (is("farOff")) farOff<<<1, 1>>>(words, 100000000);
  if (is("rounds")) rounds<<<1, 64>>>(words);
  if (is("branches")) branches<<<1, 64>>>(words);
  if (is("unnamed")) unnamed<<<1, 2>>>(words + 1);
  if (is("oneWarp")) lanes<<<1, 64>>>(words, 2);
  if (is("twoWarps")) lanes<<<1, 64>>>(words, 32);
  if (is("counted")) counted<<<1, dim3(32, 2)>>>(words);
  if (is("lastOfVector")) lastOfVector<<<1, 64>>>((int4*)words);
  if (is("pairs")) pairs<<<1, 32>>>((float2*)words, (float2*)bytes);
  // Only a kernel's first launches are counted, so the last takes every shortcut.
  for (int k = 0; is("lateWriter") && k < 5; k++) lateWriter<<<32, 64>>>(words, k == 4 ? 29 : -1);
  cudaDeviceReset();
}
