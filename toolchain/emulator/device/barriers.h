// Block barriers, and threads that do not all come to the same one.
#pragma once
#include "ordering.h"

namespace warpwise::device {

inline void Lane::arrive(Barrier described, u32 id, u32 threads, bool vote) {
  barrier = described, barrierId = id % 16, barrierThreads = threads, resultFlag = vote;
  waitSite = blame(*this, described.site);
  hasReturnedEarly = false;
  sitesPassed = 0;
  if (threads && (threads < block->lanes.size() || described.kind == Barrier::arrive)) part(*block);
  warp->atBarrier |= bit();
  warp->barrierIds |= 1u << barrierId;
}

// Once the thread has left its calls, and its path is known.
inline void notePath(Warp& warp, const Lane& t) {
  if (warp.atBarrier == t.bit()) warp.barrierPath = t.path;
  else if (warp.atBarrier & t.bit()) warp.isSplit |= t.path != warp.barrierPath;
}

template <typename Visit>
void forLanesAt(Block& block, u32 warps, Visit visit) {
  forBits(warps, [&](u32 index) {
    Warp& warp = block.warps[index];
    forBits(warp.atBarrier, [&](u32 lane) { visit(warp.lanes[lane]); });
  });
}

// A thread that has returned is not waited for, and does no harm. One that passed round the barrier is at fault.
inline void checkDivergence(Block& block, u32 warps, const Lane& first) {
  bool isSuspect = block.firstFinisher;
  forBits(warps, [&](u32 index) { isSuspect |= block.warps[index].isSplit || block.warps[index].barrierPath != first.path; });
  if (!isSuspect) return;
  const Lane* other = nullptr;
  u32 arrived = 0;
  forLanesAt(block, warps, [&](const Lane& t) {
    if (t.path == first.path || !t.barrier.isAligned || !first.barrier.isAligned) arrived++;
    else if (!other) other = &t;
  });
  if ((!other && !block.firstFinisher) || !isUsers(block, first.waitSite)) return;
  report(block.run, "divergent-barrier", whoIs(first), first.waitSite, 0, [&](Json& json) {
    Json absent = threadJson(block.run, whoIs(other ? *other : *block.firstFinisher));
    if (other) absent.object("place", placeJson(block.run, other->waitSite));
    json.number("arrived", arrived).number("threads", s64(block.lanes.size())).object("other", absent);
    return u64(0);
  });
}

inline void letThrough(Warp& warp) {
  warp.ready |= warp.atBarrier;
  warp.atBarrier = warp.barrierIds = 0;
  warp.hasArrived = warp.isSplit = false;
}

inline void giveVotes(Block& block, u32 warps, Barrier::Kind kind) {
  u32 threads = 0, votes = 0;
  forLanesAt(block, warps, [&](const Lane& t) { threads++, votes += t.resultFlag; });
  forLanesAt(block, warps, [&](Lane& t) { t.result = kind == Barrier::count ? votes : kind == Barrier::all ? votes == threads : votes > 0; });
}

// Opens the barrier if enough warps have come.
inline void tryBarrier(Block& block, u32 id, u32 threads) {
  const u32 arrived = block.arrivals[id];
  const bool hasAll = (arrived & block.liveWarps) == block.liveWarps;
  if (!arrived || (threads ? countOnes(arrived) * 32 < threads : !hasAll)) return;
  block.arrivals[id] = 0;
  u32 waiting = 0;
  const Lane* first = nullptr;
  forBits(arrived, [&](u32 index) {
    const Warp& warp = block.warps[index];
    const Lane* lane = warp.hasArrived ? &warp.lanes[lowestBit(warp.atBarrier)] : nullptr;
    if (!lane || lane->barrierId != id) return;
    waiting |= 1u << index;
    if (!first) first = lane;
  });
  if (!first) return;
  if (!threads) checkDivergence(block, waiting, *first);
  if (first->barrier.kind > Barrier::arrive) giveVotes(block, waiting, first->barrier.kind);
  block.worker.site = first->waitSite;
  if (waiting == block.liveWarps && (!threads || threads >= block.lanes.size())) orderBlock(block);
  orderWarps(block, waiting, id);
  block.worker.site = 0;
  forBits(waiting, [&](u32 index) { letThrough(block.warps[index]); });
}

// Barriers count whole warps.
inline void countWarpIn(Block& block, Warp& warp) {
  if (warp.hasArrived || !warp.live || warp.atBarrier != warp.live) return;
  const Lane& first = warp.lanes[lowestBit(warp.live)];
  if (warp.barrierIds != 1u << first.barrierId) return;
  warp.hasArrived = true;
  block.arrivals[first.barrierId] |= 1u << first.number / 32;
  if (first.barrierThreads || !block.tidings.empty()) bringTidings(block, warp, first.barrierId);
  if (first.barrier.kind == Barrier::arrive) letThrough(warp);
  tryBarrier(block, first.barrierId, first.barrierThreads);
}

// The others may have been waiting for this warp alone.
inline void countWarpOut(Block& block, u32 index) {
  block.liveWarps &= ~(1u << index);
  if (!block.liveWarps) return;
  const Warp& warp = block.warps[lowestBit(block.liveWarps)];
  if (!warp.hasArrived) return;
  const Lane& waiter = warp.lanes[lowestBit(warp.atBarrier)];
  const bool isLast = (block.arrivals[waiter.barrierId] & block.liveWarps) == block.liveWarps;
  if (isLast && (!waiter.barrierThreads || waiter.barrierThreads >= block.lanes.size())) tryBarrier(block, waiter.barrierId, 0);
}

}  // namespace warpwise::device
