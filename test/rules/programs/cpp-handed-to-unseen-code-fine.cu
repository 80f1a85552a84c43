typedef struct cublasContext *cublasHandle_t;
int cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes);
class Tensor {
 public:
  Tensor(float *data, int length);
  ~Tensor();
};
struct Engine {
  void feed(int slot, void *data);
};
void giveBack(float *data);
void context_bind_buffer(void *context, float *data, int length);
void wrapInTensor(int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  Tensor tensor(d, n);
}
void prepare(Engine &engine, void *context, int n) {
  float *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  engine.feed(0, a);
  context_bind_buffer(context, b, n);
  cudaMemset(a, 0, n * sizeof(float));
}
void startBlas(cublasHandle_t handle) {
  void *workspace;
  cudaMalloc(&workspace, 1 << 20);
  cublasSetWorkspace(handle, workspace, 1 << 20);
}
int useAndReturn(bool isCancelled) {
  float *x;
  cudaMalloc(&x, 4000);
  if (isCancelled) {
    giveBack(x);
    return 1;
  }
  cudaMemset(x, 0, 4000);
  giveBack(x);
  return 0;
}
