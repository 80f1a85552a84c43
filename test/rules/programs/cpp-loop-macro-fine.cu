#define KERNEL_LOOP(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
inline int blocksFor(int n) { return (n + 511) / 512; }
template <typename T> __global__ void relu(int n, const T *in, T *out) {
  KERNEL_LOOP(k, n) { out[k] = in[k] > 0 ? in[k] : 0; }
}
template <typename T> void forward(int n, T *v) { relu<T><<<blocksFor(n), 512>>>(n, v, v); }
template void forward<float>(int, float *);
