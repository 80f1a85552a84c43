void run() {
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(64 * sizeof(float), 64, 64));  // expect: memory-leak
  cudaArray_t image;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&image, &format, 64, 64);
  cudaFreeArray(image);
}
