#include <cstdio>
#include <cstdlib>
#include <vector>
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
void input() {
  std::vector<float> host(100, 1);
  float *in, *out;
  cudaMalloc(&in, 400);
  cudaMalloc(&out, 400);
  cudaMemcpy(in, host.data(), 400, cudaMemcpyHostToDevice);
  twice<<<1, 128>>>(in, out, 100);
  std::swap(in, out);
  cudaMemcpy(host.data(), in, 400, cudaMemcpyDeviceToHost);
  printf("%f", host.front());
  cudaFree(in);
  cudaFree(out);
}
__global__ void rows(float* out) {
  for (int j = 0; j < 4; j++) out[(blockIdx.x * 4 + j) * 32 + threadIdx.x] = 1;
}
bool timedAndChecked() {
  float *out, *host = (float*)malloc(10 * 32 * sizeof(float));
  cudaMalloc(&out, 10 * 32 * sizeof(float));
  for (int round = 0; round < 100; round++) rows<<<2, 32>>>(out);
  cudaMemcpy(host, out, 10 * 32 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(out);
  for (int r = 0; r < 8; r++)
    for (int c = 0; c < 32; c++)
      if (host[r * 32 + c] != 1) return false;
  return true;
}
__global__ void lastColumn(const float* table, size_t pitch, float* out) {
  out[threadIdx.x] = table[threadIdx.x * pitch / sizeof(float) + 29]; // allow: uncoalesced-access
}
void narrowUpload(const float* image, float* out) {
  float* table;
  size_t pitch;
  cudaMallocPitch(&table, &pitch, 40 * sizeof(float), 20);
  cudaMemcpy2D(table, pitch, image, 160, 30 * sizeof(float), 20, cudaMemcpyHostToDevice);
  lastColumn<<<1, 20>>>(table, pitch, out);
  cudaFree(table);
}
