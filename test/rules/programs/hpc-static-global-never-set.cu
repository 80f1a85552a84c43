static int cellCount = 0;
void readSettings();
__global__ void clear(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}
int main() {
  readSettings();
  float *v;
  cudaMalloc(&v, cellCount * sizeof(float));
  clear<<<(cellCount + 255) / 256, 256>>>(v, cellCount);  // expect: invalid-launch
  cudaDeviceSynchronize();
  cudaFree(v);
}
