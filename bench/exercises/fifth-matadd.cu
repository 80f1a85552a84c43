#include <stdio.h>
#include <stdlib.h>

__global__ void matAdd(int *a, int *b, int *c, int rows, int cols) {
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < rows && k < cols) c[r * cols + k] = a[r * cols + k] + b[r * cols + k];
}

void readMatrix(int *m, int rows, int cols) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) scanf("%d", &m[i * cols + j]);
}

void printMatrix(int *m, int rows, int cols) {
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) printf("%d ", m[i * cols + j]);
        printf("\n");
    }
}

int main() {
    int rows, cols;
    scanf("%d %d", &rows, &cols);
    int size = rows * cols * sizeof(int);
    int *a = (int *)malloc(size), *b = (int *)malloc(size), *c = (int *)malloc(size);
    readMatrix(a, rows, cols);
    readMatrix(b, rows, cols);
    int *da, *db, *dc;
    cudaMalloc((void **)&da, size);
    cudaMalloc((void **)&db, size);
    cudaMalloc((void **)&dc, size);
    cudaMemcpy(da, a, size, cudaMemcpyHostToDevice);
    cudaMemcpy(db, b, size, cudaMemcpyHostToDevice);
    dim3 threads(16, 16);
    dim3 blocks((cols + 15) / 16, (rows + 15) / 16);
    matAdd<<<blocks, threads>>>(da, db, dc, rows, cols);
    cudaMemcpy(c, dc, size, cudaMemcpyDeviceToHost);
    printMatrix(c, rows, cols);
    cudaFree(da); cudaFree(db); cudaFree(dc);
    free(a); free(b); free(c);
}
