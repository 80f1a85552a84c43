__device__ __forceinline__ int clampTo(int x, int lo, int hi) { return x < lo ? lo : x > hi ? hi : x; }
__global__ void ring(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = in[(i + n - 1) % n] + in[clampTo(i + 1, 0, n - 1)] + in[min(i, n - 1)];
  bool inside = i < n;
  if (!inside) return;
  out[i] = value;
}
int main() {
  int *in, *out;
  cudaMalloc(&in, 400);
  cudaMalloc(&out, 400);
  ring<<<1, 128>>>(in, out, 100);
  cudaFree(in);
  cudaFree(out);
}
