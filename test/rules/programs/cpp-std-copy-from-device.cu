#include <algorithm>
#include <vector>
std::vector<float> fetch(int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  std::vector<float> h(n);
  std::copy(d, d + n, h.begin());  // expect: device-pointer-on-host
  cudaFree(d);
  return h;
}
