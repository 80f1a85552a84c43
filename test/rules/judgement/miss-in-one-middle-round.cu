__global__ void relax(float* v, float* halfway) {
  for (int step = 0; step < 1000; step++) {
    v[threadIdx.x] *= 0.5f;
    if (step == 500) halfway[threadIdx.x + 1] = v[threadIdx.x]; // expect: out-of-bounds
  }
}
void run(float* v) {
  float* halfway;
  cudaMalloc(&halfway, 64 * sizeof(float));
  for (int frame = 0; frame < 200; frame++) {
    relax<<<1, 64>>>(v, halfway); // expect: use-after-free
    if (frame == 100) cudaFree(halfway);
  }
}
