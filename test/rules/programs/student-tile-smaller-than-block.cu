#define TILE 16
__global__ void stage(const float *in, float *out) {
  __shared__ float s[TILE][TILE];
  s[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];  // expect: out-of-bounds|missing-bounds-check
  // allow: missing-barrier
}
void run(const float *in, float *out) { stage<<<1, dim3(16, 32)>>>(in, out); }
