#include <cstdio>
#include <cstdlib>
#include <vector>
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
const int n = 1 << 20;
const size_t bytes = n * sizeof(float);

__global__ void copy(const float* in, float* out) { out[INDEX] = in[INDEX]; }
__global__ void fillInside(float* v, int n) {
  int i = INDEX;
  if (i < n - 1) v[i] = 1;
}
__global__ void fillInsideThenLast(float* v, int n) {
  int i = INDEX;
  if (i < n - 1) v[i] = 1;
  if (blockIdx.x == 777 && threadIdx.x == 0) v[n - 1] = 1;
}
__global__ void fillEven(float* v, int n) {
  int i = 2 * INDEX;
  if (i < n) v[i] = 1;
}

void lastIsUnwritten() {
  std::vector<float> h(n);
  float* v;
  cudaMalloc(&v, bytes);
  fillInside<<<n / 256, 256>>>(v, n);
  cudaMemcpy(h.data(), v, bytes, cudaMemcpyDeviceToHost); // expect: uninitialised-read
  for (int i = 0; i < n; i++) printf("%f\n", h[i]);
  cudaFree(v);
}
void lastIsNeverRead() {
  std::vector<float> h(n);
  float* v;
  cudaMalloc(&v, bytes);
  fillInside<<<n / 256, 256>>>(v, n);
  cudaMemcpy(h.data(), v, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n - 1; i++) printf("%f\n", h[i]);
  cudaFree(v);
}
void oneBlockInTheMiddleWritesIt() {
  std::vector<float> h(n);
  float* v;
  cudaMalloc(&v, bytes);
  fillInsideThenLast<<<n / 256, 256>>>(v, n);
  cudaMemcpy(h.data(), v, bytes, cudaMemcpyDeviceToHost);
  printf("%f\n", h[n - 1]);
  cudaFree(v);
}
void everyOtherIsUnwritten(float* out) {
  float* v;
  cudaMalloc(&v, 4096);
  fillEven<<<2, 256>>>(v, 1024);
  copy<<<4, 256>>>(v, out); // expect: uninitialised-read
  cudaFree(v);
}
void copiedBeforeItIsFilled(float* out) {
  float *h = (float*)malloc(bytes), *v;
  cudaMalloc(&v, bytes);
  cudaMemcpy(v, h, bytes, cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) h[i] = i;
  copy<<<n / 256, 256>>>(v, out); // expect: uninitialised-read
  cudaFree(v);
  free(h);
}
void neverAllocated(const float* in) {
  float *v, *w = nullptr;
  copy<<<4, 256>>>(in, v); // expect: uninitialised-read
  copy<<<4, 256>>>(in, w); // expect: uninitialised-read
}
void filledInOneRound(float* out) {
  float* v;
  cudaMalloc(&v, bytes);
  for (int round = 0; round < 1000; round++)
    if (round == 500) cudaMemset(v, 0, bytes);
  copy<<<n / 256, 256>>>(v, out);
  cudaFree(v);
}
void resultStaysOnTheGpu(const float* in) {
  float h[1024], *v;
  cudaMalloc(&v, sizeof h);
  copy<<<4, 256>>>(in, v); // expect: unused-result
  printf("%f\n", h[5]);
  cudaFree(v);
}
void copyAndKernelInTwoStreams(float* out) {
  float *h, *v;
  cudaStream_t a, b;
  cudaMallocHost(&h, bytes);
  cudaMalloc(&v, bytes);
  for (int i = 0; i < n; i++) h[i] = i;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMemcpyAsync(v, h, bytes, cudaMemcpyHostToDevice, a);
  copy<<<n / 256, 256, 0, b>>>(v, out); // expect: stream-race
  cudaFree(v);
  cudaFreeHost(h);
}
void eitherStream(float* v, float* out, bool isFirst) {
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  if (isFirst) cudaMemsetAsync(v, 0, 4096, a);
  else copy<<<4, 256, 0, b>>>(v, out);
}
float neverRecorded() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  float time;
  cudaEventElapsedTime(&time, start, stop); // expect: invalid-call
  return time;
}
void allocateWhileCapturing(cudaStream_t stream, float** v, cudaGraph_t* graph) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMalloc(v, bytes); // expect: invalid-call
  cudaStreamEndCapture(stream, graph);
}
