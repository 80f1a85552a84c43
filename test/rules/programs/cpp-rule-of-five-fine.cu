#include <utility>
#include <vector>
class Owner {
 public:
  explicit Owner(int n) : bytes(n * sizeof(float)) { cudaMalloc(&p, bytes); }
  Owner(const Owner &other) : bytes(other.bytes) {
    cudaMalloc(&p, bytes);
    cudaMemcpy(p, other.p, bytes, cudaMemcpyDeviceToDevice);
  }
  Owner(Owner &&other) noexcept : p(std::exchange(other.p, nullptr)), bytes(other.bytes) {}
  Owner &operator=(const Owner &other) {
    Owner copy(other);
    return *this = std::move(copy);
  }
  Owner &operator=(Owner &&other) noexcept {
    std::swap(p, other.p);
    std::swap(bytes, other.bytes);
    return *this;
  }
  ~Owner() { cudaFree(p); }
  void clear() { cudaMemset(p, 0, bytes); }

 private:
  float *p = nullptr;
  size_t bytes;
};
struct Layer {
  Owner weights;
  Layer(Owner given) : weights(std::move(given)) {}
};
Owner cleared(Owner owner) {
  owner.clear();
  return owner;
}
int main() {
  Owner a(64), b = a, c(std::move(a));
  a = b;
  b = Owner(128);
  c = cleared(c);
  c = c;
  auto d = std::move(c);
  Layer layer(d), other(std::move(b));
  Layer copy = layer;
  Owner *onHeap = new Owner(d);
  std::vector<Owner> all = {a, d};
  all.push_back(std::move(d));
  a.clear();
  layer.weights.clear();
  delete onHeap;
}
