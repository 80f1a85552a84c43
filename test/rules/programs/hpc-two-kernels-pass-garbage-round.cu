__global__ void halve(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x] / 2; }
__global__ void square(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x]; }

int main() {
  float result[256], *a, *b;
  cudaMalloc(&a, sizeof(result));
  cudaMalloc(&b, sizeof(result));
  square<<<1, 256>>>(a, b);  // expect: uninitialised-read
  halve<<<1, 256>>>(b, a);
  square<<<1, 256>>>(a, b);
  cudaMemcpy(result, b, sizeof(result), cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  return result[3] != 9;
}
