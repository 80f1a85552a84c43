// What happens before what. Barriers and warp operations order exactly the threads that take part. Fences and flags
// are followed by time and not by address: a thread that has read a flag knows all that was released before the flag
// was written. That may miss a race, and invents none.
#pragma once
#include <utility>

#include "findings.h"

namespace warpwise::device {

inline u32 tick(Block& block) {
  Worker& worker = block.worker;
  if (worker.clock == worker.clockEnd) fail(block.lanes[0], "not-emulated", 0, Ending::notEmulated, "name", "2^32 × sync");
  if (++worker.clock % 1024 == 0) worker.checkIn();
  return block.now = worker.clock;
}

inline void startTurn(Block& block) {
  block.turnStartedAt = tick(block);
  auto& turns = block.run.publications.turns;
  if (!block.run.isParallel && (turns.empty() || turns.back().second != block.number)) turns.emplace_back(block.now, block.number);
}

WW_NOINLINE inline u64 blockAt(const Run& run, u32 time) {
  const auto& turns = run.publications.turns;
  return std::prev(std::upper_bound(turns.begin(), turns.end(), std::make_pair(time, ~u64(0))))->second;
}

WW_INLINE bool isOwnTime(const Block& block, u32 time) {
  if (time < block.startedAt || time > block.now) return false;
  return time >= block.turnStartedAt || block.run.isParallel || blockAt(block.run, time) == block.number;
}

inline u32 knownOfLane(const Lane& t, u32 lane) { return std::max(t.warp->syncedAt, t.warp->known[t.number % 32][lane]); }

// For a stamp of the thread's own block.
WW_INLINE bool precedesInBlock(Stamp stamp, const Lane& t) {
  const u32 time = stamp.time(), other = stamp.thread();
  if (time < t.block->syncedAt || other == t.number) return true;
  if (other / 32 == t.number / 32 && time < knownOfLane(t, other % 32)) return true;
  if (time < t.warp->knownOfWarps[other / 32]) return true;
  return time < t.acquired && time < std::max(t.block->lanes[other].released, t.block->warps[other / 32].released);
}

WW_NOINLINE inline bool wasPublished(Stamp stamp, const Run& run) {
  const auto& byBlock = run.publications.byBlock;
  const auto found = byBlock.empty() ? byBlock.end() : byBlock.find(blockAt(run, stamp.time()));
  return found != byBlock.end() && stamp.time() < std::max(found->second.byAll, found->second.byThread[stamp.thread()]);
}

WW_INLINE bool precedesInGrid(Stamp stamp, const Lane& t) {
  if (isOwnTime(*t.block, stamp.time())) return precedesInBlock(stamp, t);
  return stamp.time() < t.acquired && wasPublished(stamp, t.block->run);
}

inline void acquire(Lane& t, u32 time) {
  t.acquired = std::max(t.acquired, time);
  t.block->acquired = std::max(t.block->acquired, time);
}

inline void orderBlock(Block& block) {
  if (block.acquired)
    for (Lane& t : block.lanes) t.acquired = block.acquired;
  block.syncedAt = tick(block);
  block.isParted = block.isCrowded = false;
}

// A warp runs as far as it can before the next one starts. So while threads wait only for their whole warp or block,
// whatever follows the first of several unordered accesses follows them all, and the first can stand for the rest. Any
// other wait or release ends that, until the block next meets. The new time unsettles shared memory.
inline void part(Block& block) {
  if (block.isParted) return;
  block.isParted = block.isCrowded = true;
  tick(block);
}

// A warp arrives at a barrier that may open without the whole block.
inline void bringTidings(Block& block, Warp& warp, u32 id) {
  block.tidings.resize(16);
  Tidings& tidings = block.tidings[id];
  for (u32 other = 0; other < block.warps.size(); other++) tidings.ofWarps[other] = std::max(tidings.ofWarps[other], warp.knownOfWarps[other]);
  tidings.ofWarps[warp.lanes->number / 32] = tick(block);
  forBits(warp.live, [&](u32 lane) { tidings.acquired = std::max(tidings.acquired, warp.lanes[lane].acquired); });
}

inline void orderWarps(Block& block, u32 warps, u32 id) {
  if (block.tidings.empty()) return;
  const Tidings tidings = std::exchange(block.tidings[id], {});
  forBits(warps, [&](u32 index) {
    Warp& warp = block.warps[index];
    for (u32 other = 0; other < block.warps.size(); other++) warp.knownOfWarps[other] = std::max(warp.knownOfWarps[other], tidings.ofWarps[other]);
    forBits(warp.live, [&](u32 lane) { acquire(warp.lanes[lane], tidings.acquired); });
  });
}

inline void orderLanes(Warp& warp, u32 named) {
  const u32 all = u32(lowBits(u32(warp.lanes->block->lanes.size()) - warp.lanes->number)), lanes = named & all;
  const u32 now = tick(*warp.lanes->block);
  u32 acquired = 0;
  if (warp.lanes->block->acquired) forBits(lanes, [&](u32 lane) { acquired = std::max(acquired, warp.lanes[lane].acquired); });
  if (acquired) forBits(lanes, [&](u32 lane) { warp.lanes[lane].acquired = acquired; });
  if (lanes == all) return void(warp.syncedAt = now);
  u32 known[32] = {};
  forBits(lanes, [&](u32 lane) {
    for (u32 other = 0; other < 32; other++) known[other] = std::max(known[other], warp.known[lane][other]);
  });
  forBits(lanes, [&](u32 lane) { known[lane] = now; });
  forBits(lanes, [&](u32 lane) { std::memcpy(warp.known[lane], known, sizeof known); });
}

// A release covers what the thread did, and what it knows that others did.
inline void Lane::fence(Scope scope) {
  const u32 first = number / 32 * 32, count = std::min(32u, u32(block->lanes.size()) - first);
  for (u32 lane = 0; lane < count; lane++) warp->lanes[lane].released = std::max(warp->lanes[lane].released, knownOfLane(*this, lane));
  u32 relayed = std::min(acquired, block->lastRelease);
  for (u32 other = 0; !block->tidings.empty() && other < block->warps.size(); other++) {
    block->warps[other].released = std::max(block->warps[other].released, warp->knownOfWarps[other]);
    relayed = std::max(relayed, warp->knownOfWarps[other]);
  }
  part(*block);
  block->lastRelease = released = tick(*block);
  if (scope == Scope::block || block->run.isParallel) return;
  Publications::OfBlock& published = block->run.publications.byBlock[block->number];
  published.byAll = std::max({published.byAll, block->syncedAt, relayed});
  published.byThread.resize(block->lanes.size());
  for (u32 lane = 0; lane < count; lane++) published.byThread[first + lane] = std::max(published.byThread[first + lane], knownOfLane(*this, lane));
  published.byThread[number] = released;
}

}  // namespace warpwise::device
