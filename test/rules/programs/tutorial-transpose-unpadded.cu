const int TILE_DIM = 32, BLOCK_ROWS = 8;
__global__ void transpose(float *out, const float *in) {
  __shared__ float tile[TILE_DIM][TILE_DIM];
  int x = blockIdx.x * TILE_DIM + threadIdx.x, y = blockIdx.y * TILE_DIM + threadIdx.y, w = gridDim.x * TILE_DIM;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * w + x];
  __syncthreads();
  x = blockIdx.y * TILE_DIM + threadIdx.x;
  y = blockIdx.x * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS) out[(y + j) * w + x] = tile[threadIdx.x][threadIdx.y + j];  // expect: bank-conflict
}
void run(float *out, const float *in) { transpose<<<dim3(32, 32), dim3(TILE_DIM, BLOCK_ROWS)>>>(out, in); }
