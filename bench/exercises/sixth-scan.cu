#include <cstdio>

#define SECTION 256

__global__ void blelloch(const int *in, int *out, int n) {
    __shared__ int temp[SECTION];
    int t = threadIdx.x;
    temp[2 * t] = 2 * t < n ? in[2 * t] : 0;
    temp[2 * t + 1] = 2 * t + 1 < n ? in[2 * t + 1] : 0;
    int offset = 1;
    for (int d = SECTION >> 1; d > 0; d >>= 1) {
        __syncthreads();
        if (t < d) temp[offset * (2 * t + 2) - 1] += temp[offset * (2 * t + 1) - 1];
        offset *= 2;
    }
    if (t == 0) temp[SECTION - 1] = 0;
    for (int d = 1; d < SECTION; d *= 2) {
        offset >>= 1;
        __syncthreads();
        if (t < d) {
            int ai = offset * (2 * t + 1) - 1, bi = offset * (2 * t + 2) - 1;
            int held = temp[ai];
            temp[ai] = temp[bi];
            temp[bi] += held;
        }
    }
    __syncthreads();
    if (2 * t < n) out[2 * t] = temp[2 * t];
    if (2 * t + 1 < n) out[2 * t + 1] = temp[2 * t + 1];
}

int main() {
    const int n = 200;
    int *in = new int[n], *out = new int[n];
    for (int i = 0; i < n; ++i) in[i] = i % 7;
    int *d_in, *d_out;
    cudaMalloc(&d_in, n * sizeof(int));
    cudaMalloc(&d_out, n * sizeof(int));
    cudaMemcpy(d_in, in, n * sizeof(int), cudaMemcpyHostToDevice);
    blelloch<<<1, SECTION / 2>>>(d_in, d_out, n);
    cudaMemcpy(out, d_out, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i) printf("%d ", out[i]);
    cudaFree(d_in);
    cudaFree(d_out);
    delete[] in;
    delete[] out;
}
