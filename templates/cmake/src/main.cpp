#include <cstdio>
#include <vector>

#include "saxpy.h"

int main() {
  const int n = 1000000;
  std::vector<float> x(n), y(n), expected(n);
  for (int i = 0; i < n; i++) {
    x[i] = static_cast<float>(i % 1000);
    y[i] = static_cast<float>(i % 7);
    expected[i] = 2.0f * x[i] + y[i];
  }

  saxpy(2.0f, x.data(), y.data(), n);

  if (y != expected) {
    printf("FAIL: the GPU's result differs from the CPU's\n");
    return 1;
  }
  printf("PASS: %d values equal the CPU's\n", n);
  return 0;
}
