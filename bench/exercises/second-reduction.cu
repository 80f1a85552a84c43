#include <iostream>
__global__ void total(const int *v, int *sum, int n) {
    extern __shared__ int part[];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = (i < n) ? v[i] : 0;
    __syncthreads(); // load
    for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) {
            part[t] += part[t + s];
        }
        __syncthreads(); // step
    }
    if (t == 0) atomicAdd(sum, part[0]);
}
int main() {
    const int n = 3001, threads = 256;
    int *v, *sum;
    cudaMallocManaged(&v, n * sizeof(int));
    cudaMallocManaged(&sum, sizeof(int));
    int want = 0;
    for (int k = 0; k < n; k++) { v[k] = k % 9 + 1; want += v[k]; }
    *sum = 0;
    int blocks = (n + threads - 1) / threads;
    total<<<blocks, threads, threads * sizeof(int)>>>(v, sum, n);
    cudaDeviceSynchronize();
    bool ok = *sum == want;
    std::cout << (ok ? "PASS" : "FAIL") << "\n";
    cudaFree(v);
    cudaFree(sum);
    return !ok;
}
