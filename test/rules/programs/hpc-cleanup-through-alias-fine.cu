struct Atoms { float *x, *y, *z; };
void allocate(Atoms *atoms, int n) {
  cudaMalloc(&atoms->x, n * sizeof(float));
  cudaMalloc(&atoms->y, n * sizeof(float));
  cudaMalloc(&atoms->z, n * sizeof(float));
}
void deallocate(Atoms *atoms) {
  float *last = atoms->z;
  cudaFree(atoms->x);
  cudaFree(atoms->y);
  cudaFree(last);
}
