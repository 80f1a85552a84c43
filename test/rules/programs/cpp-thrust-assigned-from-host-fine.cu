#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
__global__ void twice(int *v) { v[threadIdx.x] *= 2; }
int main() {
  thrust::host_vector<int> h(64);
  thrust::device_vector<int> d = h, e;
  e = h;
  twice<<<1, 64>>>(thrust::raw_pointer_cast(d.data()));
  twice<<<1, 64>>>(thrust::raw_pointer_cast(&e[0]));
  twice<<<1, 64>>>(e.data().get());
  h = d;
  return h[0];
}
