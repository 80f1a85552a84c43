#include <cooperative_groups.h>
using namespace cooperative_groups;
__global__ void half(int *v) {
  thread_block block = this_thread_block();
  if (block.thread_rank() < block.size() / 2) {
    v[block.thread_rank()] = 1;
    sync(block);  // expect: divergent-barrier
  }
}
