int main() {
  int h[16], *d;
  cudaMalloc(&d, sizeof h);
  cudaFree(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);  // expect: use-after-free
}
