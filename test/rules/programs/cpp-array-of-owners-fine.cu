struct Slot {
  float *p = nullptr;
  void open() { cudaMalloc(&p, 400); }
  ~Slot() { cudaFree(p); }
};
void run() {
  Slot slots[2];
  slots[0].open();
  slots[1].open();
}
