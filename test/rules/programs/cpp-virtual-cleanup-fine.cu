struct Stage {
  virtual void open() {}
  virtual void close() {}
  void run() { open(); close(); }
};
struct Blur : Stage {
  float *p;
  Blur() { cudaMalloc(&p, 400); }
  void close() override { cudaFree(p); }
};
int main() {
  Blur blur;
  blur.run();
}
