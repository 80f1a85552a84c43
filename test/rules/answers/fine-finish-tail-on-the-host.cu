__global__ void increment(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}

int main() {
  const int n = 1000;
  float* v;
  cudaMallocManaged(&v, n * sizeof(float));
  for (int i = 0; i < n; i++) v[i] = 0;
  increment<<<n / 256, 256>>>(v, n);
  cudaDeviceSynchronize();
  for (int i = 768; i < n; i++) v[i] += 1;
  cudaFree(v);
}
