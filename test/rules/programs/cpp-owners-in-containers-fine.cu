#include <memory>
#include <vector>
struct Buffer {
  float *p = nullptr;
  Buffer(int n) { cudaMalloc(&p, n * sizeof(float)); }
  Buffer(Buffer &&o) : p(o.p) { o.p = nullptr; }
  ~Buffer() { cudaFree(p); }
};
struct Pair { Buffer a, b; };
struct Layer {
  Buffer weights;
  Layer(Buffer w) : weights(std::move(w)) {}
};
struct Free { void operator()(float *p) const { cudaFree(p); } };
int main() {
  std::vector<Buffer> all;
  float *raw;
  {
    Buffer b(8);
    raw = b.p;
    all.push_back(std::move(b));
  }
  cudaMemset(raw, 0, 32);
  Buffer x(8), y(8), z(8);
  Pair pair{std::move(x), std::move(y)};
  Layer layer(std::move(z));
  cudaMemset(layer.weights.p, 0, 32);
  Buffer several[2] = {Buffer(8), Buffer(8)};
  float *u, *v, *w;
  cudaMalloc(&u, 32);
  cudaMalloc(&v, 32);
  cudaMalloc(&w, 32);
  std::unique_ptr<float, Free> first(u);
  std::shared_ptr<float> second(v, cudaFree);
  auto third = std::unique_ptr<float, decltype(&cudaFree)>(w, cudaFree);
}
