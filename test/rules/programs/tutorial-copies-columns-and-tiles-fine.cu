int main() {
  const int width = 4, height = 64;
  static float host[height][width], column[height];
  float *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, width * sizeof(float), height);
  cudaMemcpy2D(image, pitch, host, sizeof host[0], width * 4, height, cudaMemcpyHostToDevice);
  cudaMemcpy2D(column, 4, image + 1, pitch, 4, height, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(&host[8][2], sizeof host[0], image, pitch, 2 * sizeof(float), 8, cudaMemcpyDeviceToHost);
  cudaFree(image);
}
