struct Owner {
  float *p;
  Owner(int n) { cudaMalloc(&p, n * sizeof(float)); }
  Owner(const Owner &other) : p(other.p) {}
  ~Owner() { cudaFree(p); }  // expect: double-free
};
int main() {
  Owner a(64);
  Owner b = a;
}
