#include <cassert>
#include <stdexcept>
__global__ void copy(const double *a, double *c) {
  const int i = blockDim.x * blockIdx.x + threadIdx.x;
  c[i] = a[i];
}
class Stream {
  int n;
  double *a, *c;
 public:
  Stream(int size) : n(size) {
    if (size % 1024 != 0) throw std::runtime_error("size must be a multiple of 1024");
    cudaMalloc(&a, n * sizeof(double));
    cudaMalloc(&c, n * sizeof(double));
  }
  ~Stream() { cudaFree(a); cudaFree(c); }
  void run() { copy<<<n / 1024, 1024>>>(a, c); }
};
