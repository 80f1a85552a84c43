#include <cstdint>
template <class Vector>
__global__ void clear(float* v) { reinterpret_cast<Vector*>(v)[threadIdx.x] = Vector{}; }

bool isAligned(const void* pointer, size_t bytes) { return reinterpret_cast<uintptr_t>(pointer) % bytes == 0; }

void clear128(float* v) {
  if (((size_t)v & 15) == 0) clear<float4><<<1, 32>>>(v);
  else if (isAligned(v, 8)) clear<float2><<<1, 64>>>(v);
  else clear<float><<<1, 128>>>(v);
}

int main() {
  float* v;
  cudaMalloc(&v, 132 * sizeof(float));
  clear128(v + 1);
  clear128(v + 2);
  clear128(v + 4);
  cudaFree(v);
}
