void upload(float host[], float *device) {
  cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice);  // expect: size-mismatch
}
int main() {
  float data[512] = {0}, *d;
  cudaMalloc(&d, sizeof(data));
  upload(data, d);
  cudaFree(d);
}
