__global__ void big(float *v) {
  extern __shared__ __align__(16) unsigned char raw[];
  auto *s = reinterpret_cast<float *>(raw);
  s[threadIdx.x] = v[threadIdx.x];
}
void run(float *v) {
  constexpr int bytes = 96 << 10;
  cudaFuncSetAttribute(big, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  big<<<1, 256, bytes>>>(v);
}
