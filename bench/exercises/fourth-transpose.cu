#include <cstdio>
#include <cstdlib>

const int TILE = 32, ROWS = 8;

__global__ void transpose(float *out, const float *in, int width, int height) {
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += ROWS)
        if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += ROWS)
        if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

bool verify(const float *a, const float *b, int width, int height) {
    for (int r = 0; r < height; r++)
        for (int c = 0; c < width; c++)
            if (a[r * width + c] != b[c * height + r]) return false;
    return true;
}

int main() {
    const int width = 150, height = 90;
    size_t size = width * height * sizeof(float);
    float *a = (float *)malloc(size), *b = (float *)malloc(size), *d_a, *d_b;
    for (int i = 0; i < width * height; i++) a[i] = i;
    cudaMalloc(&d_a, size);
    cudaMalloc(&d_b, size);
    cudaMemcpy(d_a, a, size, cudaMemcpyHostToDevice);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE), block(TILE, ROWS);
    cudaEventRecord(start);
    for (int i = 0; i < 20; i++) transpose<<<grid, block>>>(d_b, d_a, width, height);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float ms;
    cudaEventElapsedTime(&ms, start, stop);
    cudaMemcpy(b, d_b, size, cudaMemcpyDeviceToHost);
    printf("%s, %f ms\n", verify(a, b, width, height) ? "ok" : "wrong", ms / 20);
    cudaFree(d_a);
    cudaFree(d_b);
    free(a);
    free(b);
}
