#include "places.h"

__global__ void halve(float* v) {
  __shared__ float s[256];
  int place = 0;
  locate(place);
  s[place] = v[threadIdx.x];
  v[threadIdx.x] = s[place] / 2;
}

void run(float* v) { halve<<<1, 256>>>(v); }
