#include <algorithm>
#define IDX(i, j) ((i) * nx + (j))
__global__ void sweep(const double *__restrict__ u, double *__restrict__ v, int nx, int ny) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x + 1, i = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (i < ny - 1 && j < nx - 1) v[IDX(i, j)] = .25 * (u[IDX(i - 1, j)] + u[IDX(i + 1, j)] + u[IDX(i, j - 1)] + u[IDX(i, j + 1)]);
}
int main(int argc, char **argv) {
  int nx = atoi(argv[1]), ny = atoi(argv[2]), steps = atoi(argv[3]);
  double *u, *v;
  cudaMalloc(&u, sizeof(double) * nx * ny);
  cudaMalloc(&v, sizeof(double) * nx * ny);
  dim3 b(32, 4), g((nx - 2 + 31) / 32, (ny - 2 + 3) / 4);
  for (int s = 0; s < steps; s++) {
    sweep<<<g, b>>>(u, v, nx, ny);
    std::swap(u, v);
  }
  cudaFree(u);
  cudaFree(v);
}
