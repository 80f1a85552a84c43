#include <initializer_list>
void run(int n) {
  float *a, *b, *c;
  for (float **p : {&a, &b, &c}) cudaMalloc(p, n * sizeof(float));
  for (float *p : {a, b, c}) cudaFree(p);
}
