// The host touches memory that only the device can reach, or that is gone. It then crashes, as it does beside a GPU.
#pragma once
#include "../blocks.h"

namespace warpwise::host {

inline bool reportHostAccess(const Place& place) {
  if (place.isPageable()) return false;
  // free() and delete start by reading the size that malloc keeps just before a block.
  const bool isFree = place.block && place.offset == -static_cast<s64>(sizeof(size_t));
  journal.report(isFree ? "host-free" : "host-access", journal.currentStack(), locate(place.block, place.offset));
  return true;
}

}  // namespace warpwise::host
