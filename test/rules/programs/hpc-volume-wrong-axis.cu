__global__ void damp(float *f, int nx, int ny, int nz) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y, k = blockIdx.z;
  if (i < nx && j < ny) f[(k * nx + i) * ny + j] *= .9f;  // expect: uncoalesced-access
}
void run(float *f) { damp<<<dim3(4, 16, 128), dim3(32, 8)>>>(f, 128, 128, 128); }
