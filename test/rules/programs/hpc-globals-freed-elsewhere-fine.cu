static float *d_field, *d_flux;
void setUp(int n) {
  cudaMalloc((void **)&d_field, n * sizeof(float));
  cudaMalloc((void **)&d_flux, n * sizeof(float));
}
template <typename T> void release(T *&p) {
  if (p) cudaFree(p);
  p = NULL;
}
void tearDown() { release(d_field); release(d_flux); }
int main() {
  setUp(100);
  tearDown();
  tearDown();
}
