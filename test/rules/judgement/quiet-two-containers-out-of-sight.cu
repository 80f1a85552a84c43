#include "containers.h"
__global__ void blur(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = in[i - 1] + in[i + 1];
}
int main() {
  DeviceArray<float> before(4096), after(4096);
  blur<<<16, 256>>>(before.raw(), after.raw(), 4096);
  cudaDeviceSynchronize();
}
