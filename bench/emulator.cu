// Times one kernel on the emulator and the same work as a plain loop. Both are in processor time, summed over all
// cores, so their ratio does not depend on how many there are.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

constexpr int kTile = 16;

__global__ void tiledProduct(const float* a, const float* b, float* c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

template <typename Work>
void report(const char* name, Work work) {
  const auto wall = std::chrono::steady_clock::now();
  const std::clock_t start = std::clock();
  work();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - wall;
  std::printf("\"%s\": {\"cpu\": %.4f, \"wall\": %.4f}, ", name, double(std::clock() - start) / CLOCKS_PER_SEC, elapsed.count());
}

int main(int, char** arguments) {
  const bool isProduct = !std::strcmp(arguments[1], "product");
  const int n = std::atoi(arguments[2]), count = isProduct ? n * n : n;
  std::vector<float> a(count), b(count), expected(count), got(count);
  for (int i = 0; i < count; i++) a[i] = i % 7, b[i] = i % 5;
  float* on[3];
  for (float*& buffer : on) cudaMalloc(&buffer, count * sizeof(float));
  cudaMemcpy(on[0], a.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(on[1], b.data(), count * sizeof(float), cudaMemcpyHostToDevice);

  std::printf("{");
  report("plain", [&] {
    for (int i = 0; i < count; i++) {
      float sum = isProduct ? 0 : a[i] + b[i];
      const float *row = &a[i / n * n], *column = &b[i % n];
      for (int k = 0; isProduct && k < n; k++) sum += row[k] * column[k * n];
      expected[i] = sum;
    }
  });
  report("emulated", [&] {
    if (isProduct) tiledProduct<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(on[0], on[1], on[2], n);
    else add<<<(n + 255) / 256, 256>>>(on[0], on[1], on[2], n);
    cudaDeviceSynchronize();
  });
  cudaMemcpy(got.data(), on[2], count * sizeof(float), cudaMemcpyDeviceToHost);
  for (float* buffer : on) cudaFree(buffer);
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf("\"peakKilobytes\": %ld}\n", usage.ru_maxrss);
  return got != expected;
}
