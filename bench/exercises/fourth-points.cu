#include <stdio.h>
#include <stdlib.h>

struct Point { float x, y, z; };

__global__ void lengths(const Point *points, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Point p = points[i];
    out[i] = sqrtf(p.x * p.x + p.y * p.y + p.z * p.z);
}

__global__ void smallest(const float *in, float *out, int n) {
    extern __shared__ float s[];
    float best = 1e30f;
    for (int i = threadIdx.x; i < n; i += blockDim.x) best = fminf(best, in[i]);
    s[threadIdx.x] = best;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) s[threadIdx.x] = fminf(s[threadIdx.x], s[threadIdx.x + half]);
        __syncthreads();
    }
    if (threadIdx.x == 0) *out = s[0];
}

void toDevice(void **device, const void *host, size_t bytes) {
    cudaMalloc(device, bytes);
    cudaMemcpy(*device, host, bytes, cudaMemcpyHostToDevice);
}

int main() {
    int n = 2500;
    Point *points = (Point *)malloc(n * sizeof(Point)), *d_points;
    for (int i = 0; i < n; i++) {
        points[i].x = i;
        points[i].y = points[i].z = 1;
    }
    float *d_lengths, *d_best, best;
    toDevice((void **)&d_points, points, n * sizeof(Point));
    cudaMalloc(&d_lengths, n * sizeof(float));
    cudaMalloc(&d_best, sizeof(float));
    lengths<<<n / 128 + 1, 128>>>(d_points, d_lengths, n);
    smallest<<<1, 256, 256 * sizeof(float)>>>(d_lengths, d_best, n);
    cudaMemcpy(&best, d_best, sizeof(float), cudaMemcpyDeviceToHost);
    printf("%f\n", best);
    cudaFree(d_points);
    cudaFree(d_lengths);
    cudaFree(d_best);
    free(points);
}
