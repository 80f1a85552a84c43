// Exits with 0 and prints nothing wrong, though a launch, a copy and an allocation fail, and memory leaks.
// The tests find each line by the word in its comment.
#include <cstdio>

__global__ void fill(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 1.0f;
}

struct FreedAtExit {
  float* data = nullptr;
  ~FreedAtExit() { cudaFree(data); }
} scratch;

int main() {
  const int n = 1 << 20;
  float *kept, *leaked, *huge;
  cudaMalloc(&kept, n * sizeof(float));
  cudaMalloc(&leaked, 3 * n * sizeof(float));  // leak
  cudaMalloc(&scratch.data, 1024);
  fill<<<n / 2048, 2048>>>(kept, n);  // oversized
  fill<<<n / 256, 256>>>(kept, n);    // good
  static float host[16];
  for (int round = 0; round < 3; round++)
    cudaMemcpy(nullptr, host, sizeof host, cudaMemcpyHostToDevice);  // copy
  cudaMalloc(&huge, size_t{1} << 42);  // huge
  cudaDeviceSynchronize();
  cudaFree(kept);
  puts("done");
}
