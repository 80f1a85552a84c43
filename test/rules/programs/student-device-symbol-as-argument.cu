__device__ float table[64];
int main() {
  float h[64] = {};
  cudaMemcpyToSymbol(table, h, sizeof h);
  cudaMemcpyFromSymbol(h, table, 64);  // expect: size-mismatch
}
