// Values that nothing gave, in a struct, in a test with && and in a count that data decides.
#include <cstdio>
struct Pair { float low, high; };
__device__ void fetch(Pair& pair);
__global__ void fields(float* out) {
  float2 sum; // expect: uninitialised-read
  
  sum.x += out[threadIdx.x];
  Pair pair;
  fetch(pair);
  out[threadIdx.x] = sum.x + pair.low;
}
__global__ void positives(const float* v, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && v[i] > 0) atomicAdd(count, 1);
}
void unfilled(int* count) {
  float* v;
  cudaMalloc(&v, 400);
  
  positives<<<1, 128>>>(v, count, 100); // expect: uninitialised-read
  cudaFree(v);
}
int uncleared(const float* v) {
  int *count, result;
  cudaMalloc(&count, sizeof(int));
  
  positives<<<1, 128>>>(v, count, 100); // expect: uninitialised-read
  cudaMemcpy(&result, count, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(count);
  printf("%d", result);
  return result;
}
__global__ void tree(float* v) {
  __shared__ float s[64];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  for (int half = 32; half > 1; half /= 2) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half]; // expect: incomplete-grid
    __syncthreads();
  }
  if (threadIdx.x == 0) v[0] = s[0];
  atomicAdd(&v[64], s[0]); // expect: incomplete-grid
  atomicAdd(&v[65], s[0] * v[128 + threadIdx.x]);
}
__global__ void scatter(const int* places, int* out) {
  __shared__ int s[64];
  s[places[threadIdx.x]] = 1;
  
  out[threadIdx.x] = s[threadIdx.x]; // expect: missing-barrier
}
__global__ void merge(const int* keys, int* bins) {
  __shared__ int own[64];
  own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[keys[blockIdx.x * 64 + threadIdx.x]], 1);
  __syncthreads();
  bins[threadIdx.x] = own[threadIdx.x]; // expect: global-race
}
void launch(float* v, int* keys, int* out) {
  tree<<<1, 64>>>(v);
  scatter<<<1, 64>>>(keys, out);
  merge<<<4, 64>>>(keys, out);
}
