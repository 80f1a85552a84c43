#include <cstdlib>
#include <cstring>
void upload(const float *host, int argc, char **argv) {
  int order = 16;
  for (int i = 1; i < argc; i++)
    if (!strcmp(argv[i], "-s")) order = atoi(argv[++i]);
  float *row;
  cudaMalloc(&row, order * sizeof(float));
  cudaMemcpy(row, host, order * order * sizeof(float), cudaMemcpyHostToDevice);  // expect: size-mismatch
  cudaFree(row);
}
