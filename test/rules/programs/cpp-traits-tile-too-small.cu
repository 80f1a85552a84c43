template <class T> struct Traits { static constexpr int items = 16 / sizeof(T); };
template <class T, int Threads> __global__ void stage(const T *in) {
  __shared__ T s[Threads * 2];
#pragma unroll
  for (int k = 0; k < Traits<T>::items; ++k) s[k * Threads + threadIdx.x] = in[k * Threads + threadIdx.x];  // expect: out-of-bounds
}
void run(const double *a, const float *b) {
  stage<double, 64><<<1, 64>>>(a);
  stage<float, 64><<<1, 64>>>(b);
}
