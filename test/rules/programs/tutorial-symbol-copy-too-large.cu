__constant__ float taps[16];
void setTaps() {
  float host[25] = {};
  cudaMemcpyToSymbol(taps, host, sizeof(host));  // expect: size-mismatch
}
