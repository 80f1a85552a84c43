#include <gtest/gtest.h>

#define MUST(call) ASSERT_EQ(call, cudaSuccess) << "failed: " << cudaGetErrorString(call)

void roundTrip() {
  float* v;
  MUST(cudaMalloc(&v, 64));
  MUST(cudaFree(v));
}
