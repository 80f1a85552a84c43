__constant__ float weights[4];
__global__ void weigh(float* v) { v[threadIdx.x] = weights[threadIdx.x % 4]; }
int main() {
  float* v;
  cudaMalloc(&v, 1024);
  weigh<<<1, 256>>>(v); // expect: uninitialised-read
  cudaFree(v);
}
