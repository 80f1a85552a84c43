__global__ void fill(float *v) { v[threadIdx.x] = 0; }
struct Plan { float *d, *h; cudaStream_t stream; };
int main() {
  int count;
  cudaGetDeviceCount(&count);
  Plan plans[32];
  for (int i = 0; i < count; i++) {
    cudaSetDevice(i);
    cudaMalloc(&plans[i].d, 128);
    cudaMallocHost(&plans[i].h, 128);
  }
  for (int i = 0; i < count; i++) {
    fill<<<1, 32, 0, plans[i].stream>>>(plans[i].d);
    cudaMemcpyAsync(plans[i].h, plans[i].d, 128, cudaMemcpyDeviceToHost, plans[i].stream);
  }
  float sum = 0;
  for (int i = 0; i < count; i++) {
    cudaStreamSynchronize(plans[i].stream);
    sum += plans[i].h[0];
    cudaFreeHost(plans[i].h);
    cudaFree(plans[i].d);
  }
  return sum > 0;
}
