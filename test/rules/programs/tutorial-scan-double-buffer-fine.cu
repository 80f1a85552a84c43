__global__ void scan(float *out, const float *in, int n) {
  extern __shared__ float temp[];
  int t = threadIdx.x, to = 0, from = 1;
  temp[t] = t > 0 ? in[t - 1] : 0;
  __syncthreads();
  for (int offset = 1; offset < n; offset *= 2) {
    to = 1 - to;
    from = 1 - to;
    temp[to * n + t] = temp[from * n + t] + (t >= offset ? temp[from * n + t - offset] : 0);
    __syncthreads();
  }
  out[t] = temp[to * n + t];
}
void run(float *out, const float *in) { scan<<<1, 256, 2 * 256 * sizeof(float)>>>(out, in, 256); }
