#include <cstdlib>
struct Context { float *weights; int *labels; };
int create(Context **out, void *&scratch, int n) {
  Context *c = new Context();
  if (cudaMalloc(&c->weights, n * sizeof(float)) != cudaSuccess) abort();
  if (cudaMalloc(&c->labels, n * sizeof(int)) != cudaSuccess) exit(1);
  cudaMalloc(&scratch, 256);
  *out = c;
  return 0;
}
