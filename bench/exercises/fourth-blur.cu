#include <stdio.h>
#include <stdlib.h>

#define W 100
#define H 60

__global__ void blur(const unsigned char *in, unsigned char *out, int w, int h) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < w && row < h) {
        int sum = 0, count = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                int r = row + dy, c = col + dx;
                if (r >= 0 && r < h && c >= 0 && c < w) {
                    sum += in[r * w + c];
                    count++;
                }
            }
        }
        out[row * w + col] = sum / count;
    }
}

int main() {
    unsigned char image[H][W], result[H][W];
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) image[y][x] = x + y;
    unsigned char *d_in, *d_out;
    cudaMalloc(&d_in, W * H);
    cudaMalloc(&d_out, W * H);
    cudaMemcpy(d_in, image, W * H, cudaMemcpyHostToDevice);
    dim3 block(16, 16);
    dim3 grid(ceil(W / 16.0), ceil(H / 16.0));
    blur<<<grid, block>>>(d_in, d_out, W, H);
    cudaMemcpy(result, d_out, W * H, cudaMemcpyDeviceToHost);
    for (int y = 0; y < H; y++) {
        for (int x = 0; x < W; x++) printf("%d ", result[y][x]);
        printf("\n");
    }
    cudaFree(d_in);
    cudaFree(d_out);
}
