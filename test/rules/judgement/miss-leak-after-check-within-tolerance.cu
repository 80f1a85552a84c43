// Only the way out on which the check has passed forgets the buffer.
#include <cmath>
__global__ void fill(float* v) { v[threadIdx.x] = 50 + 100 * threadIdx.x; }
void test() {
  float *v, result[3];
  cudaMalloc(&v, sizeof result); // expect: memory-leak
  fill<<<1, 3>>>(v);
  cudaMemcpy(result, v, sizeof result, cudaMemcpyDeviceToHost);
  float expected[] = {50, 150, 250};
  for (int i = 0; i < 3; i++)
    if (fabs(result[i] - expected[i]) > 1e-3) {
      cudaFree(v);
      return;
    }
}
