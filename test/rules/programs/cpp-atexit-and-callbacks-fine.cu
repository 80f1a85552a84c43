static float *g;
static void finish(void *p) { cudaFreeHost(p); }
int main() {
  cudaMalloc(&g, 400);
  atexit([] { cudaFree(g); });
  float *h;
  cudaMallocHost(&h, 400);
  cudaLaunchHostFunc(0, finish, h);
  cudaDeviceSynchronize();
}
