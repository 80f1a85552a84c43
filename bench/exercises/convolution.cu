// 1-D convolution with a shared tile, a halo and a constant mask.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

#define N 777
#define BLOCK 128
#define RADIUS 3
#define MASK_WIDTH (2 * RADIUS + 1)

__constant__ float d_mask[MASK_WIDTH];

__global__ void convolve(const float *in, float *out, int n) {
    __shared__ float tile[BLOCK + 2 * RADIUS];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    tile[t + RADIUS] = i < n ? in[i] : 0.0f;
    if (t < RADIUS) {
        int left = i - RADIUS, right = i + BLOCK;
        tile[t] = left >= 0 ? in[left] : 0.0f;
        tile[t + BLOCK + RADIUS] = right < n ? in[right] : 0.0f;
    }
    __syncthreads();
    if (i < n) {
        float sum = 0.0f;
        for (int j = 0; j < MASK_WIDTH; j++) sum += tile[t + j] * d_mask[j];
        out[i] = sum;
    }
}

int main() {
    float input[N], output[N];
    float mask[MASK_WIDTH] = {1, 2, 3, 5, 4, 2, 1};
    for (int k = 0; k < N; k++) input[k] = k % 19 + 1;

    float *d_in, *d_out;
    cudaMalloc(&d_in, sizeof(input));
    cudaMalloc(&d_out, sizeof(output));
    cudaMemcpy(d_in, input, sizeof(input), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(d_mask, mask, sizeof(mask));
    convolve<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(d_in, d_out, N);
    cudaMemcpy(output, d_out, sizeof(output), cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);

    for (int k = 0; k < N; k++) {
        float want = 0;
        for (int m = -RADIUS; m <= RADIUS; m++)
            if (k + m >= 0 && k + m < N) want += input[k + m] * mask[m + RADIUS];
        if (!(fabsf(output[k] - want) < 1e-3f)) {
            printf("FAIL\n");
            return 1;
        }
    }
    printf("PASS\n");
    return 0;
}
