__global__ void spmv(int rows, const int *start, const int *col, const float *val, const float *x, float *y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x & (warpSize - 1);
  if (row >= rows) return;
  float sum = 0;
  for (int k = start[row] + lane; k < start[row + 1]; k += 32) sum += val[k] * __ldg(&x[col[k]]);
  for (int o = 16; o; o >>= 1) sum += __shfl_down_sync(~0u, sum, o);
  if (!lane) y[row] = sum;
}
void run(int rows, const int *start, const int *col, const float *val, const float *x, float *y) {
  spmv<<<(rows + 3) / 4, 128>>>(rows, start, col, val, x, y);
}
