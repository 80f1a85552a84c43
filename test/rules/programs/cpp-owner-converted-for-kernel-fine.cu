struct Owner {
  float *p;
  Owner(int n) { cudaMalloc(&p, n * sizeof(float)); }
  ~Owner() { cudaFree(p); }
  operator float *() const { return p; }
};
__global__ void clear(float *v) { v[threadIdx.x] = 0; }
void clearAgain(float *v) { clear<<<1, 64>>>(v); }
int main() {
  Owner a(64);
  clear<<<1, 64>>>(a);
  clearAgain(a);
  cudaDeviceSynchronize();
}
