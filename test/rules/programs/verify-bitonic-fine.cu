__global__ void sort(int *v) {
  __shared__ int s[256];
  const unsigned t = threadIdx.x;
  s[t] = v[t];
  __syncthreads();
  for (unsigned k = 2; k <= 256; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned other = t ^ j;
      if (other > t && ((t & k) == 0) == (s[t] > s[other])) {
        int held = s[t];
        s[t] = s[other];
        s[other] = held;
      }
      __syncthreads();
    }
  v[t] = s[t];
}
