struct Matrix { float *data; int n; };
__device__ float *globalData;
__global__ void use(Matrix *m) { m->data[threadIdx.x] = 0; }
int main() {
  Matrix *d, back;
  float *data, *other, *again;
  cudaMalloc(&d, sizeof(Matrix));
  cudaMalloc(&data, 128);
  cudaMemcpy(&d->data, &data, sizeof(float *), cudaMemcpyHostToDevice);
  use<<<1, 32>>>(d);
  cudaMemcpy(&back, d, sizeof(Matrix), cudaMemcpyDeviceToHost);
  cudaFree(back.data);
  cudaFree(d);
  cudaMalloc(&other, 128);
  cudaMemcpyToSymbol(globalData, &other, sizeof(other));
  cudaMemcpyFromSymbol(&again, globalData, sizeof(again));
  cudaFree(again);
}
