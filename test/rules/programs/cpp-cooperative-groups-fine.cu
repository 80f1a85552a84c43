#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__device__ int total(cg::thread_group g, int *s, int value) {
  int lane = g.thread_rank();
  for (int i = g.size() / 2; i > 0; i /= 2) {
    s[lane] = value;
    g.sync();
    if (lane < i) value += s[lane + i];
    g.sync();
  }
  return value;
}
__global__ void sum(const int *in, int *out) {
  __shared__ int s[128];
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  if (block.thread_rank() < 64) {
    int part = total(tile, s + block.thread_rank() / 16 * 16, in[block.thread_rank()]);
    if (tile.thread_rank() == 0) atomicAdd(out, part);
  }
}
void run(const int *in, int *out) { sum<<<1, 128>>>(in, out); }
