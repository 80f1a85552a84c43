__global__ void length(const char *text, int *out) { out[threadIdx.x] = text[threadIdx.x]; }
void run(int *out) {
  char text[] = "Hello";
  length<<<1, 5>>>(text, out);  // expect: host-pointer-on-device
  cudaDeviceSynchronize();
}
