#include <utility>
class Buffer {
  void *p_ = nullptr;
 public:
  Buffer() = default;
  explicit Buffer(size_t bytes) { cudaMalloc(&p_, bytes); }
  Buffer(Buffer &&o) : p_(o.p_) { o.p_ = nullptr; }
  Buffer &operator=(Buffer &&o) { std::swap(p_, o.p_); return *this; }
  ~Buffer() { if (p_) cudaFree(p_); }
  operator void *() const { return p_; }
};
Buffer make() { Buffer b(64); return b; }
int main() {
  Buffer a;
  a = Buffer(128);
  cudaMemset(a, 0, 128);
  a = make();
  cudaMemset(a, 0, 64);
}
