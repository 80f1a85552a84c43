struct Owner {
  float *p;
  Owner(int n) { cudaMalloc(&p, n * sizeof(float)); }
  ~Owner() { cudaFree(p); }  // expect: double-free
};
__global__ void clear(Owner owner) { owner.p[threadIdx.x] = 0; }
int main() {
  Owner a(64);
  clear<<<1, 64>>>(a);
  cudaDeviceSynchronize();
}
