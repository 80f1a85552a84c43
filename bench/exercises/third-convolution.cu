#include <cstdio>
#include <cstdlib>

#define RADIUS 3
#define BLOCK 128

__constant__ float c_weights[2 * RADIUS + 1];

__global__ void convolve(const float *in, float *out, int n) {
    extern __shared__ float tile[];
    int g = blockIdx.x * blockDim.x + threadIdx.x;
    int l = threadIdx.x + RADIUS;
    tile[l] = g < n ? in[g] : 0.0f;
    if (threadIdx.x < RADIUS) {
        tile[l - RADIUS] = g >= RADIUS ? in[g - RADIUS] : 0.0f;
        tile[l + BLOCK] = g + BLOCK < n ? in[g + BLOCK] : 0.0f;
    }
    __syncthreads();
    if (g < n) {
        float sum = 0.0f;
        for (int j = -RADIUS; j <= RADIUS; j++) sum += tile[l + j] * c_weights[j + RADIUS];
        out[g] = sum;
    }
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 5000;
    float weights[2 * RADIUS + 1];
    for (int i = 0; i < 2 * RADIUS + 1; i++) weights[i] = 1.0f / (2 * RADIUS + 1);
    float *in, *out;
    cudaMallocManaged(&in, n * sizeof(float));
    cudaMallocManaged(&out, n * sizeof(float));
    for (int i = 0; i < n; i++) in[i] = i % 10;
    cudaMemcpyToSymbol(c_weights, weights, sizeof(weights));
    size_t shared = (BLOCK + 2 * RADIUS) * sizeof(float);
    for (int pass = 0; pass < 4; pass++) {
        convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK, shared>>>(in, out, n);
        float *t = in;
        in = out;
        out = t;
    }
    cudaDeviceSynchronize();
    printf("%f\n", in[n / 2]);
    cudaFree(in);
    cudaFree(out);
}
