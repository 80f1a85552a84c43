__global__ void add(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] + y[i];  // expect: global-race
}
void run(int n, const float *x, float *y) { add<<<1, 256>>>(n, x, y); }
