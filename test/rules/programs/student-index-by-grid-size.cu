__global__ void bump(int *v, int n) {
  int i = blockIdx.x * gridDim.x + threadIdx.x;
  if (i < n) v[i] += 1;  // expect: global-race
}
void run(int *v) { bump<<<8, 128>>>(v, 1024); }
