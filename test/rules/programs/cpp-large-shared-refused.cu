__global__ void big(double *v) {
  extern __shared__ double s[];
  s[threadIdx.x] = v[threadIdx.x];
}
void run(double *v) { big<<<1, 256, 100 * 100 * sizeof(double)>>>(v); }  // expect: invalid-launch
