#define N 64
int main() {
  static float m[N][N];
  float *row;
  cudaMalloc(&row, N * sizeof(float));
  cudaMemcpy(row, m[3], sizeof m[3], cudaMemcpyHostToDevice);
  cudaFree(row);
}
