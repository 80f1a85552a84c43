template <class T> struct Scratch {
  __device__ operator T *() {
    extern __shared__ int raw[];
    return (T *)raw;
  }
};
template <class T> __global__ void reverse(T *d) {
  T *s = Scratch<T>();
  s[threadIdx.x] = d[threadIdx.x];
  __syncthreads();
  d[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}
void run(float *d) { reverse<<<1, 64>>>(d); }  // expect: invalid-launch
