void step() {
  static float *scratch = nullptr;
  cudaMalloc(&scratch, 256);  // expect: memory-leak
}
int main() {
  step();
  step();
}
