// The second of three kernels writes through a wild pointer; a later call is the first to hear of it.
template <typename T>
__global__ void scale(T* data, T factor) {
  data[threadIdx.x] *= factor;
}

__global__ void stray(float* data, long long offset) {
  for (long long start = clock64(); clock64() - start < 20000000;) {}
  data[offset + threadIdx.x] = 0.0f;
}

int main() {
  float *data, host[32];
  cudaMalloc(&data, sizeof host);
  scale<<<1, 32>>>(data, 2.0f);
  stray<<<1, 32>>>(data, 1LL << 40);  // fault
  scale<<<1, 32>>>(data, 3.0f);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);  // messenger
  cudaFree(data);
}
