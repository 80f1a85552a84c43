struct Scene { float* pixels; float* depths; };
struct Window {
  void* context;
  void (*onClose)(void*);
  void show() { runEvents(); }
};
void tidy(void* context) { cudaFree(((Scene*)context)->pixels); }
int main() {
  Scene scene;
  Window window{&scene, tidy};
  cudaMalloc(&scene.pixels, 1024);
  cudaMalloc(&scene.depths, 1024); // expect: memory-leak
  window.show();
}
