#include <stdexcept>
#define REQUIRE(condition) \
  if (!(condition)) throw std::logic_error(#condition)
struct Guard {
  float *&held;
  ~Guard() { cudaFree(held); }
};
void guarded(int n) {
  float *device;
  cudaMalloc(&device, 400);
  Guard guard{device};
  if (n < 0) throw std::invalid_argument("negative");
}
enum Status { LIBRARY_SUCCESS, LIBRARY_FAILURE };
Status generate(float *into, int count);
void givesUp(int n) {
  float *a, *b;
  if (cudaMalloc(&a, 400) != cudaSuccess) throw std::runtime_error("no memory");
  if (cudaMalloc(&b, 400) != cudaSuccess) throw std::runtime_error("no memory");
  if (generate(a, 100) != LIBRARY_SUCCESS) throw std::runtime_error("no numbers");
  REQUIRE(n > 0);
  cudaFree(a);
  cudaFree(b);
}
void neverCaught(int n) {
  float *device;
  cudaMalloc(&device, 400);
  if (n > 3) throw std::invalid_argument("too many");
  cudaFree(device);
}
int main(int argc, char **) { neverCaught(argc); }
