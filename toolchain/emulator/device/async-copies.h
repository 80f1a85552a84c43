// cp.async. The bytes arrive when the thread waits for them and no sooner, so a missing wait shows.
#pragma once
#include "accesses.h"

namespace warpwise::device {

inline void Lane::copyAsync(u64 to, const Access& store, u64 from, const Access& load, u32 bytesToRead) {
  PendingCopy copy{to, &store, site, copyGroups, {}};
  if (bytesToRead >= load.bytes) loadVector(from, load, copy.data.bytes, copy.data.shadows);
  else {
    const Uncounted uncounted(*block);
    for (u32 at = 0; at < bytesToRead; at++) loadBytes(*this, from + at, load, 1, copy.data.bytes + at, copy.data.shadows + at);
  }
  const Place place = locate(*this, to, store, store.bytes, Operation::store);
  if (!place.data) return;
  observe({*this, store, place, to, store.bytes, Operation::store}, copy.data.bytes);
  setShadowAt(*this, place, store, store.bytes, kNeverWritten);
  copies.push_back(copy);
}

inline void Lane::commitCopies() { copyGroups++; }

inline void Lane::awaitCopies(u32 groupsLeft) {
  const Uncounted uncounted(*block);
  const u32 callerSite = site;
  auto copy = copies.begin();
  for (; copy != copies.end() && copy->group + u64(groupsLeft) < copyGroups; ++copy) {
    site = copy->site;
    storeVector(copy->to, *copy->store, copy->data.bytes, copy->data.shadows);
  }
  site = callerSite;
  copies.erase(copies.begin(), copy);
}

}  // namespace warpwise::device
