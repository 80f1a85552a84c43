// Streams and events that do not exist, and values that a call cannot take.
#include <iostream>
#include <memory>
#include <string>
__global__ void fill(float* v, int n) { if (threadIdx.x < n) v[threadIdx.x] = 1; }
__global__ void first(const char* text, float* v) { *v = text[0]; }
void uncreated(float* v) {
  cudaStream_t stream;
  
  fill<<<1, 32, 0, stream>>>(v, 32); // expect: invalid-call
}
void destroyed(float* v, bool isLast) {
  cudaMemset(v, 0, 4);
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventDestroy(event);
  cudaEventRecord(event); // expect: invalid-call
}
void forked(cudaGraph_t* graph) {
  cudaStream_t a, b;
  cudaEvent_t fork;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaEventCreate(&fork);
  cudaStreamBeginCapture(a, cudaStreamCaptureModeRelaxed);
  cudaEventRecord(fork, a);
  cudaStreamWaitEvent(b, fork);
  cudaStreamSynchronize(b); // expect: invalid-call
  cudaStreamEndCapture(a, graph);
}
void bytes(float* v, int* least) {
  cudaMemset(v, 1.0f, 8 * sizeof(float)); // expect: size-mismatch
  cudaMemset(least, 1000, sizeof(int)); // expect: size-mismatch
}
void typed() {
  int n;
  std::cin >> n;
  if (n < 1) return;
  float* v;
  cudaMalloc(&v, n * sizeof(float));
  fill<<<1, n>>>(v, n); // expect: invalid-launch
  cudaFree(v);
}
void owned(const char* onDevice, float* v) {
  std::string line;
  std::getline(std::cin, line);
  first<<<1, 1>>>(line.c_str(), v); // expect: host-pointer-on-device
  auto host = std::make_unique<float[]>(8);
  cudaMemcpy(host.get(), v, 32 * sizeof(float), cudaMemcpyDeviceToHost); // expect: size-mismatch
}
