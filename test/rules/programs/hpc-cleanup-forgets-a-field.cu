struct Atoms { float *x, *y, *z; };
void allocate(Atoms *atoms, int n) {
  cudaMalloc(&atoms->x, n * sizeof(float));
  cudaMalloc(&atoms->y, n * sizeof(float));
  cudaMalloc(&atoms->z, n * sizeof(float));  // expect: memory-leak
}
void deallocate(Atoms *atoms) {
  cudaFree(atoms->x);
  cudaFree(atoms->y);
}
