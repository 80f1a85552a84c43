// A braced list picks the constructor that takes one, and not the one that takes a length.
#include <initializer_list>
struct Shared {
  float* data;
  Shared(size_t length, bool isCleared) { cudaMallocManaged(&data, length * sizeof(float)); }
  Shared(std::initializer_list<float> values, bool isCleared) {
    cudaMallocManaged(&data, values.size() * sizeof(float));
    int i = 0;
    for (float value : values) data[i++] = value;
  }
  ~Shared() { cudaFree(data); }
};
__global__ void twice(float* v) { v[threadIdx.x] *= 2; }
int main() {
  Shared numbers({1, 2, 3, 4}, true);
  twice<<<1, 4>>>(numbers.data);
  cudaDeviceSynchronize();
  return numbers.data[3] != 8;
}
