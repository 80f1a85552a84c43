__global__ void neighboured(int* in, int* out, unsigned n) {
  unsigned t = threadIdx.x;
  int* mine = in + blockIdx.x * blockDim.x;
  if (t >= n) return;
  for (int s = 1; s < blockDim.x; s *= 2) {
    if (t % (2 * s) == 0) mine[t] += mine[t + s];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = mine[0];
}
__global__ void unrolled(int* in, int* out, unsigned n) {
  unsigned t = threadIdx.x, i = blockDim.x * blockIdx.x * 2 + t;
  int* mine = in + blockIdx.x * blockDim.x * 2;
  if (i + blockDim.x < n) in[i] += in[i + blockDim.x];
  __syncthreads();
  for (int s = blockDim.x / 2; s > 32; s >>= 1) {
    if (t < s) mine[t] += mine[t + s];
    __syncthreads();
  }
  if (t < 32) { volatile int* v = mine; v[t] += v[t + 32]; v[t] += v[t + 16]; v[t] += v[t + 8]; }
  if (t == 0) out[blockIdx.x] = mine[0];
}
int main(int argc, char** argv) {
  int size = 1 << 24, threads = 1024;
  if (argc > 1) threads = atoi(argv[1]);
  dim3 block(threads, 1), grid((size - 1) / block.x + 1, 1);
  int *in, *out;
  cudaMalloc((void**)&in, size * sizeof(int));
  cudaMalloc((void**)&out, grid.x * sizeof(int));
  neighboured<<<grid, block>>>(in, out, size);
  unrolled<<<grid.x / 2, block>>>(in, out, size);
  cudaFree(in); cudaFree(out);
}
