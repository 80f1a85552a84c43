__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main() {
  int *h, *d;
  cudaHostAlloc(&h, 128, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&d, h, 0);
  fill<<<1, 32>>>(d);
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  while (cudaEventQuery(done) == cudaErrorNotReady) {}
  int first = h[0];
  cudaFreeHost(h);
  return first;
}
