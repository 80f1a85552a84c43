// Loops that wait for memory, and what each thread waits for when none can go on.
#pragma once
#include <utility>

#include "bounds.h"
#include "ordering.h"

namespace warpwise::device {

using Blocks = std::vector<std::unique_ptr<Block>>;

inline void Lane::spin(u32 at) {
  polls = 0;
  block->worker.advances += std::exchange(polledLastTurn, polledAddress) != polledAddress;
  waitSite = blame(*this, at);
  warp->spinning |= bit();
  part(*block);
}

inline void Lane::keepLooping(u32 at) {
  block->worker.site = blame(*this, at);
  block->worker.checkIn();
  block->worker.site = 0;
}

// Of all that the block's threads hold. If it comes back the same with memory unchanged, so will every later turn.
inline u64 fingerprintOf(const Block& block) {
  u64 hash = block.number;
  const auto add = [&](const u8* bytes, u32 count) {
    hash = hash * 0x9e3779b97f4a7c15 + std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes), count});
  };
  for (const Lane& t : block.lanes) add(t.saved, t.savedBytes), add(t.local, t.localBytes);
  return hash;
}

[[noreturn]] WW_COLD inline void reportHang(const std::vector<const Block*>& blocks) {
  constexpr size_t kMostWaits = 32;
  struct Wait {
    const Lane* first;
    const char* waitsFor;
    u32 threads;
  };
  std::vector<Wait> waits;
  for (const Block* block : blocks)
    for (const Lane& t : block->lanes) {
      if (!(t.warp->live & t.bit()) || t.warp->converging & t.bit()) continue;
      const char* waitsFor = t.warp->atBarrier & t.bit() ? "barrier" : t.warp->meeting & t.bit() ? "warp" : "memory";
      const auto same = std::find_if(waits.begin(), waits.end(), [&](const Wait& wait) {
        return wait.first->block == block && wait.first->waitSite == t.waitSite && wait.waitsFor[0] == waitsFor[0];
      });
      if (same != waits.end()) same->threads++;
      else if (waits.size() < kMostWaits) waits.push_back({&t, waitsFor, 1});
    }
  // A thread that spins holds up those at the barrier, and not the other way.
  std::stable_partition(waits.begin(), waits.end(), [](const Wait& wait) { return wait.waitsFor[0] == 'm'; });

  const Lane& shown = waits.empty() ? blocks[0]->lanes[0] : *waits[0].first;
  Run& run = shown.block->run;
  report(run, "hang", whoIs(shown), shown.waitSite, 0, [&](Json& json) {
    std::string list;
    for (const auto& [t, waitsFor, threads] : waits) {
      Json wait = threadJson(run, whoIs(*t));
      wait.object("place", placeJson(run, t->waitSite)).number("threads", threads).text("waitsFor", waitsFor);
      if (waitsFor[0] == 'w') wait.number("mask", t->mask);
      if (waitsFor[0] == 'm' && t->polledBytes) wait.object("access", accessJson(run, spotOf(*t, t->polledAddress), Operation::load, t->polledBytes));
      list += (list.empty() ? "" : ",") + wait.str();
    }
    json.raw("waits", '[' + list + ']');
    return shown.polledBytes ? spotOf(shown, shown.polledAddress).allocation : 0;
  });
  throw Abort{Ending::hung};
}

}  // namespace warpwise::device
