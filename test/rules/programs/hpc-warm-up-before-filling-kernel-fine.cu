__global__ void number(float *v) { v[threadIdx.x] = threadIdx.x; }
__global__ void square(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x]; }

int main() {
  float result[256], *in, *out;
  cudaMalloc(&in, sizeof(result));
  cudaMalloc(&out, sizeof(result));
  square<<<1, 256>>>(in, out);
  number<<<1, 256>>>(in);
  square<<<1, 256>>>(in, out);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  return result[3] != 9;
}
