__global__ void reverse(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) { int t = v[i]; v[i] = v[n - 1 - i]; v[n - 1 - i] = t; }
}
void run(int *v, int n) { reverse<<<(n / 2 + 255) / 256, 256>>>(v, n); }
