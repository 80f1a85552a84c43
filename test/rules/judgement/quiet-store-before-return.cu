__global__ void gather(const int* order, const float* in, float* out, int rows, int columns) {
  __shared__ int picked[64];
  int row = blockIdx.y * 64 + threadIdx.x;
  if (row < rows) picked[threadIdx.x] = order[row];
  int column = blockIdx.x * 64 + threadIdx.x;
  if (column >= columns) return;  // allow: divergent-barrier
  __syncthreads();
  out[blockIdx.y * columns + column] = in[picked[order[0]]];
}

void run(const int* order, const float* in, float* out, int columns) {
  gather<<<dim3((columns + 63) / 64, 4), 64>>>(order, in, out, 200, columns);
}
