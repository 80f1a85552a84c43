// What the program allocated and still holds when it has ended, by the line that allocated it.
#pragma once
#include "../blocks.h"

namespace warpwise::host {

inline void reportLeaks() {
  struct Leak {
    const Block* first;
    u64 bytes, count;
  };
  std::map<StackId, Leak> leaks;
  for (const auto& entry : blocks) {
    const Block& block = entry.second;
    if (!block.isAllocated() || block.allocation->isFreed || (block.isOfGraph && !block.graphLease)) continue;
    Leak& leak = leaks.emplace(block.allocatedAt, Leak{&block, 0, 0}).first->second;
    leak.bytes += block.allocation->bytes;
    leak.count++;
  }
  for (const auto& [stack, leak] : leaks)
    journal.report("leak", stack, Record().field("object", describe(*leak.first).json()).number("bytes", leak.bytes), leak.count);
}

}  // namespace warpwise::host
