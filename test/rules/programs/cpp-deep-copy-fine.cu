struct Matrix { float *cells; int n; };
int main() {
  Matrix *m;
  float *cells;
  int n = 4;
  cudaMalloc(&m, sizeof *m);
  cudaMalloc(&cells, n * sizeof(float));
  cudaMemcpy(&m->cells, &cells, sizeof(float *), cudaMemcpyHostToDevice);
  cudaMemcpy(&(m->n), &n, sizeof(n), cudaMemcpyDefault);
  cudaFree(cells);
  cudaFree(m);
}
