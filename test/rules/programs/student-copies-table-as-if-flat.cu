#include <cstdlib>
void upload(float *device, int height, int width) {
  float **rows = (float **)malloc(height * sizeof(float *));
  for (int y = 0; y < height; y++) rows[y] = (float *)calloc(width, sizeof(float));
  cudaMemcpy(device, rows, height * width * sizeof(float), cudaMemcpyHostToDevice);  // expect: size-mismatch
}
