void run() {
  float *d;
  cudaMalloc(&d, 4096);  // expect: memory-leak
  cudaResourceDesc resource = {};
  resource.res.linear.devPtr = d;
  cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  cudaDestroyTextureObject(texture);
}
