__global__ void clear(float *v) { v[threadIdx.x] = 0; }
void step() {
  static float *scratch = nullptr;
  if (!scratch) cudaMalloc(&scratch, 64 * sizeof(float));
  clear<<<1, 64>>>(scratch);
}
int main() {
  for (int i = 0; i < 10; i++) step();
  cudaDeviceSynchronize();
}
