#include <cstdio>
#include <cstdlib>
#define WIDTH 100
#define TILE_WIDTH 16

__global__ void MatrixMulKernel(float *M, float *N, float *P, int Width) {
    __shared__ float Mds[TILE_WIDTH][TILE_WIDTH];
    __shared__ float Nds[TILE_WIDTH][TILE_WIDTH];
    int bx = blockIdx.x, by = blockIdx.y, tx = threadIdx.x, ty = threadIdx.y;
    int Row = by * TILE_WIDTH + ty;
    int Col = bx * TILE_WIDTH + tx;
    float Pvalue = 0;
    for (int ph = 0; ph < ceil(Width / (float)TILE_WIDTH); ++ph) {
        Mds[ty][tx] = Row < Width && ph * TILE_WIDTH + tx < Width ? M[Row * Width + ph * TILE_WIDTH + tx] : 0.0f;
        Nds[ty][tx] = ph * TILE_WIDTH + ty < Width && Col < Width ? N[(ph * TILE_WIDTH + ty) * Width + Col] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE_WIDTH; ++k) Pvalue += Mds[ty][k] * Nds[k][tx];
        __syncthreads();
    }
    if (Row < Width && Col < Width) P[Row * Width + Col] = Pvalue;
}

int main() {
    static float M[WIDTH][WIDTH], N[WIDTH][WIDTH], P[WIDTH][WIDTH];
    for (int i = 0; i < WIDTH; i++)
        for (int j = 0; j < WIDTH; j++) M[i][j] = N[i][j] = (i + j) % 3;
    float *Md, *Nd, *Pd;
    int size = WIDTH * WIDTH * sizeof(float);
    cudaMalloc(&Md, size); cudaMalloc(&Nd, size); cudaMalloc(&Pd, size);
    cudaMemcpy(Md, M, size, cudaMemcpyHostToDevice);
    cudaMemcpy(Nd, N, size, cudaMemcpyHostToDevice);
    dim3 dimGrid((WIDTH - 1) / TILE_WIDTH + 1, (WIDTH - 1) / TILE_WIDTH + 1);
    dim3 dimBlock(TILE_WIDTH, TILE_WIDTH);
    MatrixMulKernel<<<dimGrid, dimBlock>>>(Md, Nd, Pd, WIDTH);
    cudaMemcpy(P, Pd, size, cudaMemcpyDeviceToHost);
    printf("%g %g\n", P[0][0], P[WIDTH - 1][WIDTH - 1]);
    cudaFree(Md); cudaFree(Nd); cudaFree(Pd);
}
