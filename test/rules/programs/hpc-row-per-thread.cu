__global__ void matvec(const double *A, const double *x, double *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < n; j++) y[i] += A[i * n + j] * x[j];  // expect: uncoalesced-access
}
