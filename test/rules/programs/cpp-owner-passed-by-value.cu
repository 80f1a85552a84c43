struct Owner {
  float *p;
  Owner() { cudaMalloc(&p, 400); }
  ~Owner() { cudaFree(p); }  // expect: double-free
};
void clear(Owner o) { cudaMemset(o.p, 0, 400); }
int main() {
  Owner a;
  clear(a);
}
