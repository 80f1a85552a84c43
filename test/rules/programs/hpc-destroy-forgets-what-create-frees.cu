#include <cstdlib>
struct Context {
  float *a, *b;
};
Context *createContext(int n) {
  Context *context = (Context *)malloc(sizeof(Context));
  if (cudaMalloc(&context->a, n * sizeof(float))) return nullptr;
  if (cudaMalloc(&context->b, n * sizeof(float))) {  // expect: memory-leak
    cudaFree(context->a);
    free(context);
    return nullptr;
  }
  return context;
}
void destroyContext(Context *context) {
  cudaFree(context->a);
  free(context);
}
