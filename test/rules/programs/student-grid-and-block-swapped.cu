__global__ void bump(int *v, int n) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < n) v[i] += 1;
}
void run(int *v, int n) {
  int threadsPerBlock = 256, blocksPerGrid = (n + threadsPerBlock - 1) / threadsPerBlock;
  bump<<<threadsPerBlock, blocksPerGrid>>>(v, n);  // expect: invalid-launch
}
