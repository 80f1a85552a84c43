// Races on shared and global memory. Each word keeps its last write, and the oldest read that nothing has ordered.
#pragma once
#include "bounds.h"
#include "ordering.h"

namespace warpwise::device {

// One access, as the checks see it. What is not inlined takes its parts, so that the rest can keep it in registers.
struct Visit {
  Lane& t;
  const Access& access;
  const Place& place;
  u64 address;
  u32 bytes;
  Operation operation;
};

WW_COLD inline void reportRace(Lane& t, u64 address, u32 bytes, Operation operation, Stamp mine, Stamp theirs, bool theyWrote) {
  Run& run = t.block->run;
  run.requireOrder();
  if (!isUsers(*t.block, mine.site()) && !isUsers(*t.block, theirs.site())) return;
  struct Side {
    Who who;
    u32 site;
    Operation operation;
  };
  const Operation theirOperation = !theyWrote ? Operation::load : theirs.order() == Order::atomic ? Operation::atomic : Operation::store;
  Side later{whoIs(t), mine.site(), operation};
  Side earlier{{blockAt(run, theirs.time()), theirs.thread()}, theirs.site(), theirOperation};
  // The other thread may have run ahead, to a line that this one has yet to reach. The fault is shown at that one.
  const Site &here = t.block->sites[later.site], &there = t.block->sites[earlier.site];
  const bool ranAhead = there.file == here.file && there.line > here.line && !(t.sitesPassed >> earlier.site % 64 & 1);
  if (ranAhead || here.isLibrary) std::swap(later, earlier);
  for (const Side& side : {later, earlier})
    if (side.operation != Operation::store) run.findings.racyReads.insert(side.site);

  report(run, "race", later.who, later.site, windowOf(address), [&](Json& json) {
    const Spot spot = spotOf(t, address);
    Json other = threadJson(run, earlier.who);
    other.object("place", placeJson(run, earlier.site)).text("operation", nameOf(earlier.operation));
    json.object("access", accessJson(run, spot, later.operation, bytes)).object("other", other);
    return spot.allocation;
  });
}

WW_INLINE void reportRace(const Visit& visit, Stamp mine, Stamp theirs, bool theyWrote) {
  reportRace(visit.t, visit.address, visit.bytes, visit.operation, mine, theirs, theyWrote);
}

// Whether two unordered accesses of the same bytes are allowed.
WW_NOINLINE inline bool mayOverlap(const Lane& t, const Access& access, Stamp mine, Stamp theirs) {
  const auto are = [&](Order a, Order b) { return (mine.order() == a && theirs.order() == b) || (mine.order() == b && theirs.order() == a); };
  const bool isOwnBlock = isOwnTime(*t.block, theirs.time());
  if (mine.isStrong() && theirs.isStrong()) return isOwnBlock || !(access.flags & Access::blockScope);
  const bool isOwnWarp = isOwnBlock && theirs.thread() / 32 == t.number / 32;
  return are(Order::tentative, Order::atomic) || (isOwnWarp && are(Order::plain, Order::isVolatile));
}

template <bool isShared>
WW_INLINE bool precedes(Stamp stamp, const Lane& t) {
  return isShared ? precedesInBlock(stamp, t) : !stamp.bits || precedesInGrid(stamp, t);
}

template <bool isShared>
WW_INLINE bool conflicts(const Visit& visit, Stamp mine, Stamp theirs) {
  return mine.bytes() & theirs.bytes() && !precedes<isShared>(theirs, visit.t) && !mayOverlap(visit.t, visit.access, mine, theirs);
}

// Workers stamp before they look, with full fences, so of two that collide at least one sees the other. A word that
// several blocks have stamped gets a time that is nobody's. `old` becomes the stamp that was replaced.
WW_INLINE void stampAmongWorkers(const Block& block, StampCell& cell, Stamp& old, Stamp wanted, Stamp mine) {
  do {
    if (old.bits && !isOwnTime(block, old.time())) wanted = old.shared(mine);
  } while (wanted.bits != old.bits && !cell.compare_exchange_strong(old.bits, wanted.bits));
}

WW_INLINE Stamp stampAfter(Stamp old, Stamp mine, bool isOrdered) {
  if ((old.bits ^ mine.bits) < 16) return {old.bits | mine.bits};
  const bool covers = (old.bytes() & mine.bytes()) == mine.bytes() && old.order() <= mine.order();
  return covers && !isOrdered ? old : mine;
}

WW_INLINE void checkRead(const Visit& visit, Stamp mine, Stamp write, bool isConflict) {
  if (isConflict) reportRace(visit, mine, write, true);
  if (mine.isStrong() && write.bits) acquire(visit.t, write.time() + 1);
}

// Threads that all write the same value, as to a flag, do no harm.
template <bool isShared>
WW_INLINE void checkWrite(const Visit& visit, Stamp mine, Stamp write, Stamp read, bool changes) {
  if (conflicts<isShared>(visit, mine, write)) {
    if (!isShared && !isOwnTime(*visit.t.block, write.time())) visit.t.block->run.requireOrder();
    if (changes || visit.operation == Operation::atomic) reportRace(visit, mine, write, true);
  } else if (conflicts<isShared>(visit, mine, read)) reportRace(visit, mine, read, read.bits & Stamp::kCoveredWrite);
  if (visit.operation == Operation::atomic) checkRead(visit, mine, write, false);
}

// After `sum = 0; atomicAdd(&sum, x);` in one thread, the other threads' atomics still race with the plain write.
WW_INLINE bool coversPlainWrite(const Visit& visit, Stamp write) { return visit.operation == Operation::atomic && write.bits && !write.isStrong(); }

constexpr auto kRelaxed = std::memory_order_relaxed;

WW_INLINE void visitSharedWord(const Visit& visit, u64 index, Stamp mine, bool writes, bool changes) {
  Block& block = *visit.t.block;
  SharedMemory::Word& word = block.memory.words[index];
  const Stamp write{word.write.load(kRelaxed)}, read{word.read.load(kRelaxed)};
  if (writes) {
    checkWrite<true>(visit, mine, write, read, changes);
    word.write.store(stampAfter(write, mine, true).bits, kRelaxed);
    if (coversPlainWrite(visit, write) && write.time() >= block.syncedAt) word.read.store(write.bits | Stamp::kCoveredWrite, kRelaxed);
    block.memory.settledAt[index] = 0;
    return;
  }
  checkRead(visit, mine, write, conflicts<true>(visit, mine, write));
  const Stamp kept = stampAfter(read, mine, precedes<true>(read, visit.t));
  word.read.store(kept.bits, kRelaxed);
  if (write.time() < block.syncedAt && kept.bytes() == 15 && !mine.isStrong() && !block.isCounting && !peek<u32>(&block.memory.shadows[index * 4]))
    block.memory.settledAt[index] = block.now;
}

WW_INLINE void visitGlobalWord(const Visit& visit, u64 index, Stamp mine, bool writes, bool changes) {
  Block& block = *visit.t.block;
  Buffer& buffer = *visit.place.buffer;
  Page& page = buffer.pages[index / Page::kWords];
  StampCell* own = (writes ? page.writes : page.reads).load();
  if (!own) own = block.worker.pages.add(buffer, index / Page::kWords, writes);
  StampCell& cell = own[index % Page::kWords];
  Stamp old{cell.load()};
  const Stamp wanted = stampAfter(old, mine, writes || precedes<false>(old, visit.t));
  if (!block.run.isParallel) cell.store(wanted.bits, kRelaxed);
  else stampAmongWorkers(block, cell, old, wanted, mine);
  if (visit.bytes < 4) addParts(own, index % Page::kWords, old.bytes() | mine.bytes());

  StampCell* others = (writes ? page.reads : page.writes).load();
  const Stamp other{others ? others[index % Page::kWords].load() : 0};
  if (!writes) return checkRead(visit, mine, other, conflicts<false>(visit, mine, other));
  checkWrite<false>(visit, mine, old, other, changes);
  if (!coversPlainWrite(visit, old)) return;
  if (!others) others = block.worker.pages.add(buffer, index / Page::kWords, false);
  others[index % Page::kWords].store(old.bits | Stamp::kCoveredWrite, kRelaxed);
}

// `stored` is what a write will put there; null for a read.
WW_INLINE void checkRaces(const Visit& visit, const u8* stored) {
  Lane& t = visit.t;
  const u32 site = blame(t, visit.access.site);
  const u32 bytes = visit.bytes >= 4 ? 15 : ((1u << visit.bytes) - 1) << visit.place.offset % 4;
  const Stamp mine = Stamp::of(t.block->now, site, t.number, visit.access.order, bytes);
  const bool changes = stored && (visit.bytes == 4 ? peek<u32>(stored) != peek<u32>(visit.place.data) : std::memcmp(stored, visit.place.data, visit.bytes) != 0);
  t.block->worker.changes += changes;
  for (u32 at = 0; at < visit.bytes; at += 4) {
    if (visit.place.window == globalWindow) visitGlobalWord(visit, (visit.place.offset + at) / 4, mine, stored, changes);
    else visitSharedWord(visit, (visit.place.offset + at) / 4, mine, stored, changes);
  }
  t.passSite(site);
}

}  // namespace warpwise::device
