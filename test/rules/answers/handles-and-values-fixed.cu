#include <iostream>
#include <memory>
#include <string>
__global__ void fill(float* v, int n) { if (threadIdx.x < n) v[threadIdx.x] = 1; }
__global__ void first(const char* text, float* v) { *v = text[0]; }
void makeStream(cudaStream_t& stream);
void uncreated(float* v) {
  cudaStream_t stream;
  makeStream(stream);
  fill<<<1, 32, 0, stream>>>(v, 32);
}
void destroyed(float* v, bool isLast) {
  cudaMemset(v, 0, 4);
  cudaEvent_t event;
  cudaEventCreate(&event);
  if (isLast) cudaEventDestroy(event);
  if (!isLast) cudaEventRecord(event);
}
void forked(cudaGraph_t* graph) {
  cudaStream_t a, b;
  cudaEvent_t fork;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaEventCreate(&fork);
  cudaStreamBeginCapture(a, cudaStreamCaptureModeRelaxed);
  cudaEventRecord(fork, a);
  cudaStreamWaitEvent(a, fork);
  cudaStreamSynchronize(b);
  cudaStreamEndCapture(a, graph);
}
void bytes(float* v, int* least) {
  cudaMemset(v, 0.0f, 8 * sizeof(float));
  cudaMemset(least, 0x3f3f3f3f, sizeof(int));
}
void typed() {
  int n;
  std::cin >> n;
  if (n < 1 || n > 1024) return;
  float* v;
  cudaMalloc(&v, n * sizeof(float));
  fill<<<1, n>>>(v, n);
  cudaFree(v);
}
void owned(const char* onDevice, float* v) {
  std::string line;
  std::getline(std::cin, line);
  first<<<1, 1>>>(onDevice, v);
  auto host = std::make_unique<float[]>(32);
  cudaMemcpy(host.get(), v, 32 * sizeof(float), cudaMemcpyDeviceToHost);
}
