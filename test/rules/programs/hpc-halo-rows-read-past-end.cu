#define NX 96
#define NY 64
__global__ void laplace(const float *u, float *v) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int north = y == 0 ? y : y - 1, south = y == NY ? y : y + 1;
  v[y * NX + x] = u[north * NX + x] + u[south * NX + x];  // expect: out-of-bounds
}
int main() {
  float *u, *v;
  cudaMalloc(&u, NX * NY * sizeof(float));
  cudaMalloc(&v, NX * NY * sizeof(float));
  laplace<<<dim3(NX / 32, NY / 8), dim3(32, 8)>>>(u, v);
  cudaFree(u);
  cudaFree(v);
}
