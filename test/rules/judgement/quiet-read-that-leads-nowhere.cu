// Only thread 0 goes on to store anything, so the others may see either total.
__global__ void accumulate(float* total, const float* part) {
  float before = total[0];
  if (threadIdx.x == 0) total[0] = before + part[0];
}

__global__ void spread(float* total, float* out) {
  float before = total[0];
  if (threadIdx.x == 0) total[0] = before + 1;  // expect: global-race
  out[threadIdx.x] = before;
}

void run(float* total, float* other) {
  accumulate<<<1, 128>>>(total, other);
  spread<<<1, 128>>>(total, other);
}
