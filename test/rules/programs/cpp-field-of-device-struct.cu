struct Matrix { float *cells; int n; };
int main() {
  Matrix *m;
  cudaMalloc(&m, sizeof(Matrix));
  m->n = 4;  // expect: device-pointer-on-host
  cudaFree(m);
}
