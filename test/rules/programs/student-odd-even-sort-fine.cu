__global__ void phase(int *v, int n, int odd) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + odd;
  if (i + 1 < n && v[i] > v[i + 1]) { int t = v[i]; v[i] = v[i + 1]; v[i + 1] = t; }
}
int main() {
  const int n = 1001;
  int *v;
  cudaMalloc(&v, n * sizeof(int));
  for (int p = 0; p < n; p++) phase<<<(n / 2 + 127) / 128, 128>>>(v, n, p % 2);
  cudaFree(v);
}
