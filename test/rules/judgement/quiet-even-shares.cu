// Correct: the items are shared evenly among as many blocks as they need.
__global__ void clear(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}
void clearAll(float* v, int rows, int columns) {
  const int n = rows * columns * 32;
  const int blocks = (n + 999) / 1000;
  clear<<<blocks, (n + blocks - 1) / blocks>>>(v, n);
}
