__global__ void scan(int *v, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x, offset = 1;
  s[t] = v[t];
  s[t + n / 2] = v[t + n / 2];
  for (int d = n >> 1; d > 0; d >>= 1, offset *= 2) {
    __syncthreads();
    if (t < d) s[offset * (2 * t + 2) - 1] += s[offset * (2 * t + 1) - 1];  // allow: bank-conflict
  }
  if (t == 0) s[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      int a = offset * (2 * t + 1) - 1, b = a + offset, held = s[a];  // allow: bank-conflict
      s[a] = s[b];  // allow: bank-conflict
      s[b] += held;  // allow: bank-conflict
    }
  }
  __syncthreads();
  v[t] = s[t];
  v[t + n / 2] = s[t + n / 2];
}
void run(int *v) { scan<<<1, 128, 256 * sizeof(int)>>>(v, 256); }
