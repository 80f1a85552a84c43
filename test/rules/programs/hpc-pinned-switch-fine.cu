#include <cstdlib>
void run(bool pinned, size_t bytes) {
  void *h;
  if (pinned) cudaMallocHost(&h, bytes);
  else h = malloc(bytes);
  pinned ? (void)cudaFreeHost(h) : free(h);
}
