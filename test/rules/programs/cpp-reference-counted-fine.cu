struct Shared {
  float *p;
  int *owners;
  Shared(int n) : owners(new int(1)) { cudaMalloc(&p, n * sizeof(float)); }
  Shared(const Shared &o) : p(o.p), owners(o.owners) { ++*owners; }
  ~Shared() {
    if (--*owners == 0) { cudaFree(p); delete owners; }
  }
};
void clear(Shared s) { cudaMemset(s.p, 0, 4); }
int main() {
  Shared a(10);
  clear(a);
  clear(a);
}
