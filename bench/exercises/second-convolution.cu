#include <stdio.h>
#include <math.h>
#define N 700
#define R 2
#define BS 64
__constant__ float cMask[2 * R + 1];
__global__ void conv1d(const float *in, float *out, int n) {
    __shared__ float tile[BS + 2 * R];
    int g = blockIdx.x * BS + threadIdx.x;
    int l = threadIdx.x + R;
    tile[l] = g < n ? in[g] : 0;
    if (threadIdx.x < R) {
        tile[l - R] = g >= R ? in[g - R] : 0;
        tile[l + BS] = g + BS < n ? in[g + BS] : 0;
    }
    __syncthreads();
    float v = 0;
    for (int j = -R; j <= R; j++) v += tile[l + j] * cMask[j + R];
    if (g < n) out[g] = v;
}
float sig[N], got[N];
int main(void) {
    float mask[2 * R + 1] = {1, 2, 3, 4, 5};
    for (int i = 0; i < N; i++) sig[i] = i % 13 + 1;
    float *d_in, *d_out;
    cudaMalloc(&d_in, sizeof(sig));
    cudaMalloc(&d_out, sizeof(got));
    cudaMemcpy(d_in, sig, sizeof(sig), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(cMask, mask, sizeof(mask));
    conv1d<<<(N + BS - 1) / BS, BS>>>(d_in, d_out, N);
    cudaMemcpy(got, d_out, sizeof(got), cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < N; i++) {
        float e = 0;
        for (int k = -R; k <= R; k++) if (i + k >= 0 && i + k < N) e += sig[i + k] * mask[k + R];
        if (!(fabsf(e - got[i]) < 1e-3f)) bad++;
    }
    printf(bad ? "FAIL\n" : "PASS\n");
    cudaFree(d_in); cudaFree(d_out);
    return bad != 0;
}
