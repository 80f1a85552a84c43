#include <cstdio>
#include <vector>
constexpr int B = 128;
__global__ void scanBlock(const int* in, int* out, int* sums, int n) {
  __shared__ int s[B];
  int t = threadIdx.x, i = blockIdx.x * B + t;
  s[t] = i < n ? in[i] : 0;
  for (int d = 1; d < B; d *= 2) {
    __syncthreads(); // a
    int left = t >= d ? s[t - d] : 0;
    __syncthreads(); // b
    s[t] += left;
  }
  if (i < n) out[i] = s[t];
  if (sums && t == B - 1) sums[blockIdx.x] = s[t];
}
__global__ void addSums(int* out, const int* sums, int n) {
  int j = blockIdx.x * B + threadIdx.x;
  if (blockIdx.x > 0 && j < n) out[j] += sums[blockIdx.x - 1];
}
int main() {
  int n = 1000, nb = (n + B - 1) / B;
  std::vector<int> a(n), r(n);
  for (int k = 0; k < n; k++) a[k] = k % 4 + 1;
  int *da, *dr, *ds, *dss;
  cudaMalloc(&da, n * sizeof(int)); cudaMalloc(&dr, n * sizeof(int));
  cudaMalloc(&ds, nb * sizeof(int));
  cudaMalloc(&dss, nb * sizeof(int));
  cudaMemcpy(da, a.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  scanBlock<<<nb, B>>>(da, dr, ds, n);
  scanBlock<<<1, B>>>(ds, dss, nullptr, nb);
  addSums<<<nb, B>>>(dr, dss, n);
  cudaMemcpy(r.data(), dr, n * sizeof(int), cudaMemcpyDeviceToHost);
  int run = 0, bad = 0;
  for (int k = 0; k < n; k++) { run += a[k]; if (run != r[k]) bad++; }
  puts(bad ? "FAIL" : "PASS");
  cudaFree(da); cudaFree(dr); cudaFree(ds); cudaFree(dss);
  return bad != 0;
}
