__global__ void bump(float *a, int offset) { a[offset + threadIdx.x + blockIdx.x * blockDim.x] += 1; }
int main() {
  const int streams = 4, chunk = 256 * 64, n = streams * chunk;
  float *h, *d;
  cudaMallocHost((void **)&h, n * sizeof(float));
  cudaMalloc((void **)&d, n * sizeof(float));
  for (int i = 0; i < n; i++) h[i] = 0;
  cudaStream_t s[streams];
  for (auto &each : s) cudaStreamCreate(&each);
  for (int i = 0; i < streams; ++i) {
    int at = i * chunk;
    cudaMemcpyAsync(&d[at], &h[at], chunk * sizeof(float), cudaMemcpyHostToDevice, s[i]);
    bump<<<chunk / 256, 256, 0, s[i]>>>(d, at);
    cudaMemcpyAsync(&h[at], &d[at], chunk * sizeof(float), cudaMemcpyDeviceToHost, s[i]);
  }
  for (auto each : s) cudaStreamSynchronize(each);
  int wrong = h[0] != 1;
  cudaFree(d);
  cudaFreeHost(h);
  return wrong;
}
