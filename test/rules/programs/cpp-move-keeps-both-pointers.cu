#include <utility>
struct Owner {
  float *p = nullptr;
  Owner(int n) { cudaMalloc(&p, n * sizeof(float)); }
  Owner &operator=(Owner &&other) {
    if (this != &other) p = other.p;
    return *this;
  }
  ~Owner() { cudaFree(p); }  // expect: double-free
};
int main() {
  Owner a(64);  // expect: memory-leak
  Owner b(64);
  a = std::move(b);
}
