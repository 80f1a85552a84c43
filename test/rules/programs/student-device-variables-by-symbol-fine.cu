__device__ int table[64];
__device__ int total;
__device__ float *knownToHost;
__constant__ float weights[2] = {0.25f, 0.75f};
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
template <class T>
void fetch(T &to, const T &symbol) {
  cudaMemcpyFromSymbol(&to, symbol, sizeof to);
}
int main() {
  int *address, sum = 0;
  cudaGetSymbolAddress((void **)&address, table);
  fill<<<1, 64>>>(address);
  cudaMemcpyToSymbol(total, &sum, sizeof total);
  fetch(sum, total);
  cudaMalloc(&knownToHost, 256);
  float *alias = knownToHost;
  cudaFree(alias);
  return sum * weights[0];
}
