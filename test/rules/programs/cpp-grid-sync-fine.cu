#include <cooperative_groups.h>
__global__ void shift(float *v, int n) {
  auto grid = cooperative_groups::this_grid();
  int i = grid.thread_rank();
  float next = i + 1 < n ? v[i + 1] : 0;
  grid.sync();
  if (i < n) v[i] = next;
}
