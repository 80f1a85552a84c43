__global__ void twice(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}

int main() {
  int n, *v;
  std::cin >> n;
  int host[n];
  for (int i = 0; i < n; i++) host[i] = i;
  cudaMalloc(&v, sizeof(host));
  cudaMemcpy(v, host, sizeof(host), cudaMemcpyHostToDevice);
  twice<<<sizeof(host) / 1024 + 1, 1024>>>(v, n);
  cudaFree(v);
}
