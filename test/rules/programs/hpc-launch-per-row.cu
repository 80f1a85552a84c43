__global__ void scaleRow(float *m, int row, int cols) {
  if (threadIdx.x < cols) m[row * cols + threadIdx.x] *= 2;
}
void scaleAll(float *m) {
  for (int row = 0; row < 2000; ++row) {
    scaleRow<<<1, 128>>>(m, row, 100);  // expect: launch-in-loop
    cudaDeviceSynchronize();  // expect: sync-in-loop
  }
}
