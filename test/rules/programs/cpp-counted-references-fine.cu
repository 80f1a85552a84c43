struct Shared {
  float *p;
  int *count;
  Shared() : count(new int(1)) { cudaMalloc(&p, 400); }
  Shared(const Shared &o) : p(o.p), count(o.count) { ++*count; }
  ~Shared() { if (--*count == 0) { cudaFree(p); delete count; } }
};
void clear(Shared s) { cudaMemset(s.p, 0, 400); }
int main() {
  Shared a;
  clear(a);
  Shared b = a;
  clear(b);
  cudaMemset(a.p, 0, 400);
}
