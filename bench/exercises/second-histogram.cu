#include <cstdio>
#include <cstdlib>
#define CHECK(e) do { cudaError_t r_ = (e); if (r_ != cudaSuccess) { printf("%s\n", cudaGetErrorString(r_)); exit(1); } } while (0)
const int BINS = 256;
__global__ void histo(const unsigned char* data, int n, unsigned* bins) {
  __shared__ unsigned local[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) local[b] = 0;
  __syncthreads(); // cleared
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&local[data[i]], 1u);
  __syncthreads(); // counted
  for (int k = threadIdx.x; k < BINS; k += blockDim.x) atomicAdd(&bins[k], local[k]);
}
int main() {
  int n = 5003;
  unsigned char* text = (unsigned char*)malloc(n);
  unsigned ref[BINS] = {0}, out[BINS];
  for (int i = 0; i < n; i++) { text[i] = rand() % 256; ref[text[i]]++; }
  unsigned char* d_text; unsigned* d_bins;
  CHECK(cudaMalloc(&d_text, n));
  CHECK(cudaMalloc(&d_bins, BINS * sizeof(unsigned)));
  CHECK(cudaMemcpy(d_text, text, n, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(d_bins, 0, BINS * sizeof(unsigned)));
  histo<<<6, 128>>>(d_text, n, d_bins);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, d_bins, sizeof(out), cudaMemcpyDeviceToHost));
  int bad = 0;
  for (int i = 0; i < BINS; i++) bad += out[i] != ref[i];
  puts(bad ? "FAIL" : "PASS");
  cudaFree(d_text); cudaFree(d_bins); free(text);
  return bad != 0;
}
