#include <memory>
#include <vector>
struct Layer {
  float *w = nullptr;
  explicit Layer(int n) { cudaMalloc(&w, n * sizeof(float)); }
  virtual ~Layer() { cudaFree(w); }
};
struct Dense : Layer {
  float *bias;
  Dense(int n) : Layer(n * n) { cudaMalloc(&bias, n * sizeof(float)); }
  ~Dense() override { cudaFree(bias); }
};
int main() {
  std::vector<std::unique_ptr<Layer>> layers;
  layers.push_back(std::make_unique<Dense>(8));
  layers.emplace_back(new Dense(4));
  Layer *last = new Dense(2);
  delete last;
}
