// Runs one block: each thread in turn, as far as it can go alone.
#pragma once
#include <utility>

#include "barriers.h"
#include "hangs.h"
#include "warps.h"

namespace warpwise::device {

inline std::unique_ptr<Block> makeBlock(Worker& worker) {
  auto block = std::make_unique<Block>(worker);
  const Run& run = worker.run;
  const SharedView shared{block->memory.bytes.get(), block->memory.settledAt.get(), run.sharedLayout.extent() / 4, 0};
  static_cast<BlockView&>(*block) = {shared, {}, run.launch.block, run.launch.grid, run.parameters.data(), run.addresses.data()};
  for (u32 number = 0; number < block->lanes.size(); number++) {
    Lane& t = block->lanes[number];
    t.view = t.block = block.get();
    t.warp = &block->warps[number / 32];
    t.number = number;
    t.fragments = t.fragmentStorage;
    t.index = indexOf(number, run.launch.block);
    if (number % 32 == 0) t.warp->lanes = &t;
  }
  return block;
}

inline void startBlock(Block& block, u64 number) {
  block.number = number;
  block.index = indexOf(number, block.gridSize);
  block.memory.clear(block.run.sharedLayout);
  block.isCounting = isBlockCounted(block.run, number);
  block.countsLeft = block.isCounting ? kAccessesCountedPerBlock : 0;
  block.firstFinisher = nullptr;
  block.acquired = 0;
  block.isParted = block.isCrowded = false;
  block.tidings.clear();
  block.liveWarps = u32(lowBits(u32(block.warps.size())));
  std::fill_n(block.arrivals, 16, 0u);
  for (Warp& warp : block.warps) warp.live = warp.ready = u32(lowBits(u32(block.lanes.size()) - warp.lanes->number));
  for (Lane& t : block.lanes) {
    t.hasReturnedEarly = t.hasAskedForGrid = false;
    t.site = t.polls = t.objectCount = t.localBytes = t.acquired = t.polledBytes = 0;
    t.sitesPassed = 0;
    t.copies.clear();
  }
  startTurn(block);
  block.startedAt = block.syncedAt = block.now;
}

inline void runLanes(Block& block, Warp& warp) {
  const auto kernel = block.run.launch.kernel->run;
  const u32 ready = std::exchange(warp.ready, 0u);
  forBits(ready, [&](u32 lane) {
    Lane& t = warp.lanes[lane];
    try {
      kernel(&t);
    } catch (const Exit&) {
      t.hasReturnedEarly = true;
    }
    if (t.isWaiting) return notePath(warp, t);
    warp.live &= ~t.bit();
    block.worker.changes++;
    if (!t.hasReturnedEarly && !block.firstFinisher) block.firstFinisher = &t;
  });
}

inline void runWarp(Block& block, u32 index) {
  Warp& warp = block.warps[index];
  for (;;) {
    runLanes(block, warp);
    if (warp.meeting && finishMeetings(warp)) continue;
    if (!warp.converging) break;
    // A lane whose turn merely ran out is still in step with the others, so they wait one turn for it.
    if (warp.spinning && !std::exchange(warp.hasWaitedForSpinners, true)) break;
    if (!warp.spinning) warp.hasWaitedForSpinners = false;
    finishConverging(warp);
  }
  if (block.isCounting) finishRequests(block);
  if (warp.live) countWarpIn(block, warp);
  else countWarpOut(block, index);
}

// Until the block ends (true), or all its threads wait and some of them for memory.
inline bool runTurn(Block& block) {
  for (Warp& warp : block.warps) warp.ready |= std::exchange(warp.spinning, 0u);
  while (block.liveWarps) {
    bool hasRun = false;
    for (u32 index = 0; index < block.warps.size(); index++)
      if (block.warps[index].ready) runWarp(block, index), hasRun = true;
    if (hasRun) continue;
    const auto warpWith = [&](u32 Warp::*lanes) { return std::find_if(block.warps.begin(), block.warps.end(), [&](const Warp& warp) { return warp.*lanes; }); };
    if (warpWith(&Warp::spinning) != block.warps.end()) return false;
    const auto stuck = warpWith(&Warp::meeting);
    if (stuck == block.warps.end()) reportHang({&block});
    abandonMeeting(*stuck);
  }
  return true;
}

}  // namespace warpwise::device
