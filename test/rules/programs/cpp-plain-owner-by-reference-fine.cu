#include <utility>
struct Owner {
  float *p;
  Owner() { cudaMalloc(&p, 400); }
  ~Owner() { cudaFree(p); }
};
struct User {
  const Owner &owner;
  User(const Owner &o) : owner(o) {}
  ~User() { cudaMemset(owner.p, 0, 400); }
};
using Ref = const Owner &;
void clear(Ref o) { cudaMemset(o.p, 0, 400); }
template <class... A> void all(A &&...a) { (clear(a), ...); }
template <class... A> void pass(const A &...a) { clear(a...); }
Owner make() { Owner o; return o; }
int main() {
  Owner a, b = make();
  auto &same = a;
  decltype(auto) again = same;
  const Owner &kept = make();
  { User user(a); }
  clear(a);
  all(a, b);
  pass(a);
  clear(kept);
  cudaMemset(a.p, 0, 400);
}
