// One fault for each of compute-sanitizer's four tools.
__global__ void reverse(int* data) {
  __shared__ volatile int tile[64];
  tile[threadIdx.x] = threadIdx.x;             // race-write
  data[threadIdx.x] = tile[63 - threadIdx.x];  // race-read
}

__global__ void copyUnset(const int* unset, int* data) {
  data[threadIdx.x] = unset[threadIdx.x];  // uninitialised
}

__global__ void overrun(int* data) {
  data[threadIdx.x] = 1;  // overrun
}

__global__ void wrongMask(int* data) {
  if (threadIdx.x < 17) __syncwarp(0xffff);  // barrier
  data[threadIdx.x] = 2;
}

int main() {
  int *data, *unset;
  cudaMalloc(&data, 64 * sizeof(int));
  cudaMalloc(&unset, 64 * sizeof(int));
  reverse<<<1, 64>>>(data);
  copyUnset<<<1, 64>>>(unset, data);
  overrun<<<1, 66>>>(data);  // overrun-launch
  wrongMask<<<1, 32>>>(data);
  cudaDeviceSynchronize();
  cudaFree(data);
  cudaFree(unset);
}
