#include <utility>
namespace gpu {
template <class T> class Buffer {
 public:
  explicit Buffer(size_t n) : size_(n) { cudaMalloc(reinterpret_cast<void **>(&data_), bytes()); }
  Buffer(Buffer &&other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(data_); }
  T *get() const { return data_; }
  size_t bytes() const { return size_ * sizeof(T); }
 private:
  T *data_ = nullptr;
  size_t size_;
};
Buffer<float> zeros(size_t n) {
  Buffer<float> b(n);
  cudaMemset(b.get(), 0, b.bytes());
  return b;
}
}
int main() {
  auto a = gpu::zeros(100);
  gpu::Buffer<float> b(std::move(a));
  cudaMemset(b.get(), 1, b.bytes());
}
