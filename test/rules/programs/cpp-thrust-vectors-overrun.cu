#include <thrust/device_vector.h>
__global__ void fill(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) v[i] = i;  // expect: out-of-bounds|missing-bounds-check
}
int main() {
  thrust::device_vector<int> v(1000);
  fill<<<4, 256>>>(thrust::raw_pointer_cast(v.data()), v.size());
  return v[0];
}
