__global__ void bytes(int *p) {
  __shared__ int words[64];
  char *raw = reinterpret_cast<char *>(words);
  raw[threadIdx.x] = 1;
  p[threadIdx.x] = words[threadIdx.x];  // expect: missing-barrier
}
void run(int *p) { bytes<<<1, 64>>>(p); }
