template <class T>
__host__ __device__ constexpr int perLine(int bytes) {
  return bytes / sizeof(T);
}

template <bool isLate>
__device__ constexpr int shift() {
  if (isLate && blockIdx.x > 0) return 1;
  return 0;
}

constexpr size_t times(size_t count, size_t each) { return count * each; }

__global__ void byType(float* out) {
  __shared__ float line[16];
  line[perLine<double>(128) - 1] = out[0];
  line[perLine<float>(64) - 1] = out[0];
  line[perLine<float>(128) - 1] = out[0]; // expect: out-of-bounds
  __syncthreads();
  out[0] = line[15];
}

__global__ void byBlock(float* out) {
  out[blockIdx.x * 256 + threadIdx.x + shift<true>()] = 0; // expect: out-of-bounds|missing-bounds-check
}

int main() {
  double *first, *second;
  float* out;
  cudaMalloc(&first, times(512, sizeof(double)));
  cudaMalloc(&out, times(512, size_t{4}));
  cudaMalloc(&second, times(512, sizeof(float))); // expect: size-mismatch
  cudaMemset(out, 0, 2048);
  byType<<<1, 1>>>(out);
  byBlock<<<2, 256>>>(out);
  cudaDeviceSynchronize();
  cudaFree(first);
  cudaFree(second);
  cudaFree(out);
}
