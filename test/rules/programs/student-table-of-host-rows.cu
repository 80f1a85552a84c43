__global__ void zero(float **rows) { rows[blockIdx.x][threadIdx.x] = 0; }
int main() {
  float **rows = new float *[8];
  for (int r = 0; r < 8; r++) cudaMalloc(&rows[r], 32 * sizeof(float));
  zero<<<8, 32>>>(rows);  // expect: host-pointer-on-device
  for (int r = 0; r < 8; r++) cudaFree(rows[r]);
  delete[] rows;
}
