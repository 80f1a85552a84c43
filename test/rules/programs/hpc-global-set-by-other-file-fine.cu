int cellCount = 0;
extern int blockWidth;
int blockWidth = 4096;
void readSettings();
__global__ void clear(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}
int main() {
  if (cellCount < 0) return 1;
  readSettings();
  float *v;
  cudaMalloc(&v, cellCount * sizeof(float));
  clear<<<(cellCount + 255) / 256, 256>>>(v, cellCount);
  clear<<<(cellCount + blockWidth - 1) / blockWidth, blockWidth>>>(v, cellCount);
  cudaDeviceSynchronize();
  cudaFree(v);
}
