// Four bugs that nvcc compiles without a word.
__global__ void scale(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= 2.0f;  // 1: no bounds check
}

__global__ void sumHalves(const float* x, float* sums) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[threadIdx.x];
  if (threadIdx.x < 128) {
    __syncthreads();  // 2: half of the block never gets here
    sums[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 128];
  }
}

__global__ void firstColumn(const float* matrix, float* column, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n) column[row] = matrix[row * n];  // 3: neighbours read a whole row apart
}

int main() {
  const int n = 1000;
  float *matrix, *x, *sums;
  cudaMalloc(&matrix, n * n * sizeof(float));
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&sums, 128 * sizeof(float));  // 4: never freed
  cudaMemset(matrix, 0, n * n * sizeof(float));

  firstColumn<<<(n + 255) / 256, 256>>>(matrix, x, n);
  scale<<<(n + 255) / 256, 256>>>(x, n);
  sumHalves<<<1, 256>>>(x, sums);
  cudaDeviceSynchronize();

  cudaFree(matrix);
  cudaFree(x);
  return cudaGetLastError() != cudaSuccess;
}
