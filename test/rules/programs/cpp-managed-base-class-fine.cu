#include <cstdio>
struct Managed {
  void *operator new(size_t bytes) { void *p; cudaMallocManaged(&p, bytes); return p; }
  void operator delete(void *p) { cudaFree(p); }
};
struct Counter : Managed { int value; };
__global__ void bump(Counter *c) { atomicAdd(&c->value, 1); }
int main() {
  Counter *c = new Counter;
  c->value = 0;
  bump<<<1, 32>>>(c);
  cudaDeviceSynchronize();
  printf("%d\n", c->value);
  delete c;
}
