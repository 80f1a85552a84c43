class Solver {
  float *x_, *r_;
 public:
  Solver(int n);
  ~Solver();
};
Solver::Solver(int n) {
  cudaMalloc(&x_, n * sizeof(float));
  cudaMalloc(&r_, n * sizeof(float));  // expect: memory-leak
}
Solver::~Solver() { cudaFree(x_); }
