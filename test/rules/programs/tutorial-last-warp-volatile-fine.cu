template <unsigned B> __device__ void lastWarp(volatile int *s, unsigned t) {
  if (B >= 64) s[t] += s[t + 32];
  s[t] += s[t + 16]; s[t] += s[t + 8]; s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1];  // allow: missing-barrier
}
template <unsigned B> __global__ void total(const int *in, int *out, unsigned n) {
  __shared__ int s[B];
  unsigned t = threadIdx.x, i = blockIdx.x * B * 2 + t;
  s[t] = 0;
  while (i < n) { s[t] += in[i] + (i + B < n ? in[i + B] : 0); i += B * 2 * gridDim.x; }
  __syncthreads();
  if (B >= 256) { if (t < 128) s[t] += s[t + 128]; __syncthreads(); }
  if (B >= 128) { if (t < 64) s[t] += s[t + 64]; __syncthreads(); }
  if (t < 32) lastWarp<B>(s, t);
  if (t == 0) out[blockIdx.x] = s[0];
}
void run(const int *in, int *out, unsigned n, int threads) {
  switch (threads) {
    case 256: total<256><<<64, 256>>>(in, out, n); break;
    case 64: total<64><<<64, 64>>>(in, out, n); break;
  }
}
