struct Mesh {
  int cells;
  float step;
};

__constant__ Mesh mesh;

__global__ void start(float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < mesh.cells) x[i] = i * mesh.step;  // expect: out-of-bounds
}

int main() {
  const int intervals = 1000;
  Mesh own = {intervals + 1, 0.001f};
  float* x;
  cudaMalloc(&x, intervals * sizeof(float));
  cudaMemcpyToSymbol(mesh, &own, sizeof(own));
  start<<<4, 256>>>(x);
  cudaDeviceSynchronize();
  cudaFree(x);
}
