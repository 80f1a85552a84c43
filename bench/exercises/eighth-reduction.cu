#include <cstdio>
#include <vector>

__global__ void blockSums(const double* in, double* partial, int n) {
    extern __shared__ double cache[];
    unsigned tid = threadIdx.x;
    unsigned i = blockIdx.x * blockDim.x * 2 + tid;
    double mine = i < n ? in[i] : 0;
    if (i + blockDim.x < n) mine += in[i + blockDim.x];
    cache[tid] = mine;
    __syncthreads(); // stored
    for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) {
            cache[tid] += cache[tid + s];
        }
        __syncthreads(); // halved
    }
    if (tid == 0) partial[blockIdx.x] = cache[0];
}

int main() {
    int n = 10000, threads = 256;
    int blocks = (n + 2 * threads - 1) / (2 * threads);
    std::vector<double> values(n, 0.5), partial(blocks);

    double *d_values, *d_partial;
    cudaMalloc(&d_values, n * sizeof(double));
    cudaMalloc(&d_partial, blocks * sizeof(double));
    cudaMemcpy(d_values, values.data(), n * sizeof(double), cudaMemcpyHostToDevice);
    blockSums<<<blocks, threads, threads * sizeof(double)>>>(d_values, d_partial, n);
    cudaMemcpy(partial.data(), d_partial, blocks * sizeof(double), cudaMemcpyDeviceToHost);

    double sum = 0;
    for (int b = 0; b < blocks; b++) sum += partial[b];
    printf("%f\n", sum);
    cudaFree(d_values);
    cudaFree(d_partial);
}
