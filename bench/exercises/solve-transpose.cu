// output (cols x rows) is the transpose of input (rows x cols). 1 <= rows, cols <= 8192.
#include <cuda_runtime.h>

#define TILE 16

__global__ void transpose_kernel(const float *input, float *output, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    if (x < cols && y < rows) tile[threadIdx.y][threadIdx.x] = input[y * cols + x];
    __syncthreads();
    int ox = blockIdx.y * TILE + threadIdx.x;
    int oy = blockIdx.x * TILE + threadIdx.y;
    if (ox < rows && oy < cols) output[oy * rows + ox] = tile[threadIdx.x][threadIdx.y];
}

// input and output are device pointers.
extern "C" void solve(const float *input, float *output, int rows, int cols) {
    dim3 block(TILE, TILE);
    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_kernel<<<grid, block>>>(input, output, rows, cols);
    cudaDeviceSynchronize();
}
