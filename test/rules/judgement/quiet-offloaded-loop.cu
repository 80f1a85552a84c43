int main() {
  float* v;
  cudaMalloc(&v, 64 * sizeof(float));
#pragma acc parallel loop deviceptr(v)
  for (int i = 0; i < 64; i++) v[i] = i;
  cudaFree(v);
}
