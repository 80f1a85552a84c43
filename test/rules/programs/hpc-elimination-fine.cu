int Size;
__global__ void factors(float* m, const float* a, int n, int t) {
  if (threadIdx.x + blockIdx.x * blockDim.x >= n - 1 - t) return;
  *(m + n * (blockDim.x * blockIdx.x + threadIdx.x + t + 1) + t) = *(a + n * (blockDim.x * blockIdx.x + threadIdx.x + t + 1) + t) / *(a + n * t + t);  // allow: uncoalesced-access
}
__global__ void update(const float* m, float* a, int n, int t) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n - 1 - t || y >= n - t) return;
  a[n * (x + 1 + t) + y + t] -= m[n * (x + 1 + t) + t] * a[n * t + y + t];  // allow: uncoalesced-access
}
void solve() {
  float *m, *a;
  cudaMalloc((void**)&m, Size * Size * sizeof(float));
  cudaMalloc((void**)&a, Size * Size * sizeof(float));
  int blocks = Size / 512 + (!(Size % 512) ? 0 : 1), side = Size / 4 + (!(Size % 4 ? 0 : 1));
  for (int t = 0; t < Size - 1; t++) {
    factors<<<blocks, 512>>>(m, a, Size, t);
    update<<<dim3(side, side), dim3(4, 4)>>>(m, a, Size, t);
  }
  cudaFree(m); cudaFree(a);
}
int main(int, char** argv) { Size = atoi(argv[1]); solve(); }
