#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
void graph(const float* in) {
  float* host;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaMallocHost(&host, 1024);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(host, in, 1024, cudaMemcpyDeviceToHost, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
  printf("%f", host[0]);
  cudaFreeHost(host);
}
void freeInStream(const float* in) {
  float* scratch;
  cudaStream_t a, b;
  cudaEvent_t done;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaEventCreate(&done);
  cudaMallocAsync(&scratch, 1024, a);
  twice<<<1, 256, 0, a>>>(in, scratch, 256);
  cudaEventRecord(done, a);
  cudaStreamWaitEvent(b, done);
  cudaFreeAsync(scratch, b);
}
void managedHalves(const float* in) {
  float* both;
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMallocManaged(&both, 2048);
  twice<<<1, 256, 0, a>>>(in, both, 256);
  twice<<<1, 256, 0, b>>>(in, both + 256, 256);
  cudaStreamSynchronize(a);
  printf("%f", both[0]);
  cudaFree(both);
}
void show(void* values) { printf("%f", *(float*)values); }
void callback() {
  float *device, *host;
  cudaMalloc(&device, 4);
  cudaMallocHost(&host, 4);
  cudaMemset(device, 0, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost);
  cudaLaunchHostFunc(0, show, host);
  cudaFree(device);
  cudaFreeHost(host);
}
void worker(float* part, int n) {
  cudaMemset(part, 0, n * sizeof(float));
}
void threads() {
  float* whole;
  cudaMalloc(&whole, 512 * sizeof(float));
  std::vector<std::thread> pool;
  for (int t = 0; t < 2; t++) pool.emplace_back(worker, whole + 256 * t, 256);
  for (auto& thread : pool) thread.join();
  cudaFree(whole);
}
void pitched(const float* image) {
  float* table;
  size_t pitch;
  cudaMallocPitch(&table, &pitch, 30 * sizeof(float), 20);
  cudaMemcpy2D(table, pitch, image, 120, 30 * sizeof(float), 20, cudaMemcpyHostToDevice);
  cudaFree(table);
}
