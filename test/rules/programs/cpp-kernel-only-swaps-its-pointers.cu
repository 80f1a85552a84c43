__global__ void twice(float *a, float *b) {
  float *from = a, *to = b;
  for (int pass = 0; pass < 2; pass++) {
    to[threadIdx.x] = from[threadIdx.x] + 1;
    float *kept = from;
    from = to;
    to = kept;
  }
}
void run(float *a) {
  float *b;
  cudaMalloc(&b, 64 * sizeof(float));  // expect: memory-leak
  twice<<<1, 64>>>(a, b);
}
