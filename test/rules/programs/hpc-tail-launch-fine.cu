__global__ void scale(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
int main(int, char **argv) {
  int n = atoi(argv[1]);
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  int whole = n / 256, rest = n - whole * 256;
  if (whole) scale<<<whole, 256>>>(v);
  if (rest) scale<<<1, rest>>>(v + whole * 256);
  cudaFree(v);
}
