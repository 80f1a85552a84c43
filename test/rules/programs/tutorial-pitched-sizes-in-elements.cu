int main() {
  const int width = 300, height = 70;
  static float host[height][width];
  float *narrow, *image;
  size_t narrowPitch, pitch;
  cudaMallocPitch(&narrow, &narrowPitch, width, height);  // expect: size-mismatch
  cudaMallocPitch(&image, &pitch, width * sizeof(float), height);
  const size_t row = width * sizeof(float);
  cudaMemcpy2D(narrow, narrowPitch, host, row, row, height, cudaMemcpyHostToDevice);
  cudaMemcpy2D(host, row, image, pitch, width, height, cudaMemcpyDeviceToHost);  // expect: size-mismatch
  cudaMemcpy2D(host, pitch, image, pitch, row, height, cudaMemcpyDeviceToHost);  // expect: size-mismatch
  cudaFree(narrow);
  cudaFree(image);
}
