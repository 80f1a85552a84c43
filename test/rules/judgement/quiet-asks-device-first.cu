__global__ void stage(float* v) {
  extern __shared__ float s[];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = 2 * s[threadIdx.x];
}

__global__ void shift(float* v, int last) {
  if (blockIdx.x * blockDim.x + threadIdx.x <= last)
    for (int i = 0; i < last; i++) v[i] = v[i + 1];
}

void run(float* v) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  size_t bytes = 256 * 1024;
  if (bytes <= device.sharedMemPerBlock) stage<<<1, 256, bytes>>>(v);
  shift<<<1, 1>>>(v, 9);
}
