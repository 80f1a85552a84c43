typedef struct cublasContext *cublasHandle_t;
int cublasCreate(cublasHandle_t *handle);
int cublasDestroy(cublasHandle_t handle);
int cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes);
struct Solver {
  void solve(float *a, float *b);
};
void scramble(float *data);
void scale(float *data, int length);
void show(const float *data);
void forgetsOne(Solver &solver) {
  float *a, *b;
  cudaMalloc(&a, 4000);
  cudaMalloc(&b, 4000);  // expect: memory-leak
  solver.solve(a, b);
  cudaFree(a);
}
void usesItAfterwards(float *host) {
  float *d;
  cudaMalloc(&d, 4000);  // expect: memory-leak
  scramble(d);
  cudaMemcpy(host, d, 4000, cudaMemcpyDeviceToHost);
}
void passesLength() {
  float *d;
  cudaMalloc(&d, 4000);  // expect: memory-leak
  scale(d, 1000);
  show(d);
}
void outlivesHandle() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  void *workspace;
  cudaMalloc(&workspace, 1 << 20);  // expect: memory-leak
  cublasSetWorkspace(handle, workspace, 1 << 20);
  cublasDestroy(handle);
}
