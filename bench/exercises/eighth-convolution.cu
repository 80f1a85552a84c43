#include <iostream>
#include <vector>

constexpr int RADIUS = 3;
constexpr int TAPS = 2 * RADIUS + 1;
constexpr int BLOCK = 128;

__constant__ float mask[TAPS];

__global__ void convolve(const float* in, float* out, int n) {
    __shared__ float tile[BLOCK + 2 * RADIUS];
    int g = blockIdx.x * blockDim.x + threadIdx.x;
    int l = threadIdx.x + RADIUS;
    tile[l] = g < n ? in[g] : 0.0f;
    if (threadIdx.x < RADIUS) {
        tile[l - RADIUS] = g >= RADIUS ? in[g - RADIUS] : 0.0f;
        tile[l + BLOCK] = g + BLOCK < n ? in[g + BLOCK] : 0.0f;
    }
    __syncthreads();
    if (g >= n) return;
    float sum = 0.0f;
    for (int j = -RADIUS; j <= RADIUS; j++) sum += tile[l + j] * mask[j + RADIUS];
    out[g] = sum;
}

int main() {
    const int n = 3000;
    std::vector<float> signal(n), result(n);
    for (int i = 0; i < n; i++) signal[i] = i % 17;
    float weights[TAPS] = {1, 2, 3, 4, 3, 2, 1};

    float *d_in, *d_out;
    size_t bytes = n * sizeof(float);
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_in, signal.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(mask, weights, sizeof(weights));
    convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_in, d_out, n);
    cudaMemcpy(result.data(), d_out, bytes, cudaMemcpyDeviceToHost);

    for (float value : result) std::cout << value << "\n";
    cudaFree(d_in);
    cudaFree(d_out);
}
