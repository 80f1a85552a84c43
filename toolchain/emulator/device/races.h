// Races on shared and global memory. Each word keeps its last write, and the oldest read that nothing has ordered.
// Where those cannot stand for its other accesses, it also has crowds.
#pragma once
#include "bounds.h"
#include "ordering.h"

namespace warpwise::device {

// One access, or one word of it, as the checks see it. What is not inlined takes its parts, so that the rest can keep it in registers.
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
  if (later.who.block != earlier.who.block || later.who.thread / 32 != earlier.who.thread / 32) run.findings.racyAcrossWarps.insert({later.site, earlier.site});

  report(run, "race", later.who, later.site, windowOf(address), [&](Json& json) {
    const Spot spot = spotOf(t, address);
    Json other = threadJson(run, earlier.who);
    other.object("place", placeJson(run, earlier.site)).text("operation", nameOf(earlier.operation));
    json.object("access", accessJson(run, spot, later.operation, bytes)).object("other", other);
    return spot.allocation;
  });
}

// At the first byte that both touched.
WW_INLINE void reportRace(const Visit& visit, Stamp mine, Stamp theirs, bool theyWrote) {
  const u64 address = visit.address + lowestBit(mine.bytes() & theirs.bytes()) - lowestBit(mine.bytes());
  reportRace(visit.t, address, visit.bytes, visit.operation, mine, theirs, theyWrote);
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

WW_INLINE bool standsFor(Stamp one, Stamp other) { return !(other.bytes() & ~one.bytes()) && one.order() <= other.order(); }

WW_INLINE Stamp stampAfter(Stamp old, Stamp mine, bool isOrdered) {
  if ((old.bits ^ mine.bits) < 16) return {old.bits | mine.bits};
  return standsFor(old, mine) && !isOrdered ? old : mine;
}

// This and the next say whether the access met an unordered one.
WW_INLINE bool checkRead(const Visit& visit, Stamp mine, Stamp write, bool isConflict) {
  if (isConflict) reportRace(visit, mine, write, true);
  if (mine.isStrong() && write.bits) acquire(visit.t, write.time() + 1);
  return isConflict;
}

// Threads that all write the same value, as to a flag, do no harm.
template <bool isShared>
WW_INLINE bool checkWrite(const Visit& visit, Stamp mine, Stamp write, Stamp read, bool changes) {
  bool isConflict = true;
  if (conflicts<isShared>(visit, mine, write)) {
    if (!isShared && !isOwnTime(*visit.t.block, write.time())) visit.t.block->run.requireOrder();
    if (changes || visit.operation == Operation::atomic) reportRace(visit, mine, write, true);
  } else if (conflicts<isShared>(visit, mine, read)) reportRace(visit, mine, read, read.bits & Stamp::kCoveredWrite);
  else isConflict = false;
  if (visit.operation == Operation::atomic) checkRead(visit, mine, write, false);
  return isConflict;
}

// After `sum = 0; atomicAdd(&sum, x);` in one thread, the other threads' atomics still race with the plain write.
WW_INLINE bool coversPlainWrite(const Visit& visit, Stamp write) { return visit.operation == Operation::atomic && write.bits && !write.isStrong(); }

constexpr auto kRelaxed = std::memory_order_relaxed;

// The first access of a group that does not precede the thread, if there is one.
template <bool isShared>
Stamp firstUnordered(const Crowd::Group& group, const Lane& t) {
  for (u32 lanes = group.lanes; lanes; lanes &= lanes - 1)
    if (const Stamp stamp = group.stamp.byLane(lowestBit(lanes)); !precedes<isShared>(stamp, t)) return stamp;
  return {};
}

template <bool isShared>
bool checkCrowd(const Visit& visit, Stamp mine, const Crowd* crowd, bool theyWrote, bool writes) {
  if (!crowd) return false;
  u32 suspect = Crowd::inEveryOrder(mine.bytes() & ~(writes ? 0 : crowd->repeated));
  if (mine.order() != Order::plain) suspect &= ~Crowd::maskOf(Order::atomic);
  if (mine.isStrong()) suspect &= ~Crowd::maskOf(Order::isVolatile);
  if (mine.order() == Order::atomic) suspect &= ~Crowd::maskOf(Order::tentative);
  if (!(suspect & crowd->bytesByOrder)) return false;
  for (const Crowd::Group& group : crowd->groups) {
    if (!(suspect >> u32(group.stamp.order()) * 4 & group.stamp.bytes())) continue;
    const Stamp theirs = firstUnordered<isShared>(group, visit.t);
    if (theirs.bits && !mayOverlap(visit.t, visit.access, mine, theirs)) return reportRace(visit, mine, theirs, theyWrote), true;
  }
  return false;
}

template <bool isShared>
void joinCrowd(Crowd& crowd, const Lane& t, Stamp mine) {
  const bool keepsAll = t.block->isParted || (!isShared && t.block->run.publications.hasAny());
  if (keepsAll || !(crowd.bytesByOrder & Crowd::inEveryOrder(mine.bytes()))) return crowd.add(mine);
  for (auto group = crowd.groups.begin(); group != crowd.groups.end();) {
    const bool isCovered = standsFor(mine, group->stamp), covers = standsFor(group->stamp, mine);
    const bool isOrdered = (isCovered || covers) && !firstUnordered<isShared>(*group, t).bits;
    if (covers && !isOrdered) return;
    group = isCovered && isOrdered ? crowd.groups.erase(group) : group + 1;
  }
  crowd.add(mine);
}

// Whether a word's stamp cannot stand for both `old` and the next read, or the next write.
template <bool isShared>
WW_INLINE bool needsCrowd(const Lane& t, Stamp old, Stamp mine, bool writes) {
  if ((isShared ? old.time() < t.block->syncedAt : !old.bits) || (old.bits ^ mine.bits) < 16) return false;
  if (!writes && (old.isStrong() || old.bits & Stamp::kCoveredWrite)) return false;
  if (precedes<isShared>(old, t)) return old.bytes() & ~mine.bytes();
  return writes || !standsFor(old, mine) || (t.block->isParted && isOwnTime(*t.block, old.time()));
}

struct WordVisit {
  u64 index;
  // `displaced` is the word's former stamp, where that needs a crowd.
  Stamp mine, displaced;
  bool writes, changes, metAnother;
};

template <bool isShared, typename Table>
WW_NOINLINE void visitCrowds(const Visit visit, Table& table, u64 owner, const WordVisit word) {
  const Lane& t = visit.t;
  const Stamp mine = word.mine;
  const auto crowdOf = [&](bool writes) {
    Crowd* crowd = table.find(Table::keyOf(owner, word.index, writes));
    return crowd && (!isShared || crowd->latest >= t.block->syncedAt) ? crowd : nullptr;
  };
  Crowd *reads = crowdOf(false), *writes = crowdOf(true);
  if (!word.metAnother && (!word.writes || word.changes) && !checkCrowd<isShared>(visit, mine, writes, true, word.writes) && word.writes)
    checkCrowd<isShared>(visit, mine, reads, false, true);

  Crowd*& own = word.writes ? writes : reads;
  if (!own && word.displaced.bits) (own = &table.start(Table::keyOf(owner, word.index, word.writes)))->add(word.displaced);
  const u32 bytes = Crowd::inEveryOrder(mine.bytes());
  // A thread that looks at a counter, as at a ticket, may learn that the others are done with it.
  const bool looks = visit.operation == Operation::atomic ? !t.block->sites[mine.site()].hasBlindAtomics : mine.isStrong() && !word.writes;
  if (writes && looks) writes->forget(bytes & (Crowd::maskOf(Order::atomic) | Crowd::maskOf(Order::isVolatile)));
  if (writes && word.changes) writes->repeated &= u8(~mine.bytes());
  if (word.changes && visit.operation == Operation::store) {
    // What came before was reported or is ordered, so this write stands for it.
    for (Crowd* crowd : {reads, writes})
      if (crowd) crowd->forget(bytes);
  } else if (writes && word.writes && !word.changes) {
    const u32 written = writes->bytesByOrder & bytes;
    writes->repeated |= u8((written | written >> 4 | written >> 8 | written >> 12) & 15);
  }
  if (own && (word.writes || !mine.isStrong())) joinCrowd<isShared>(*own, t, mine);
}

WW_INLINE void visitSharedWord(const Visit& visit, u64 index, Stamp mine, bool writes, bool changes) {
  Block& block = *visit.t.block;
  SharedMemory::Word& word = block.memory.words[index];
  const Stamp write{word.write.load(kRelaxed)}, read{word.read.load(kRelaxed)}, old = writes ? write : read;
  const Stamp displaced = needsCrowd<true>(visit.t, old, mine, writes) ? old : Stamp{};
  const bool metAnother = writes ? checkWrite<true>(visit, mine, write, read, changes) : checkRead(visit, mine, write, conflicts<true>(visit, mine, write));
  if (displaced.bits) block.isCrowded = true;
  if (block.isCrowded) visitCrowds<true>(visit, block.worker.sharedCrowds, block.ordinal, {index, mine, displaced, writes, changes, metAnother});
  if (writes) {
    word.write.store(stampAfter(write, mine, true).bits, kRelaxed);
    if (coversPlainWrite(visit, write) && write.time() >= block.syncedAt) word.read.store(write.bits | Stamp::kCoveredWrite, kRelaxed);
    block.memory.settledAt[index] = 0;
    return;
  }
  const Stamp kept = stampAfter(read, mine, precedes<true>(read, visit.t));
  word.read.store(kept.bits, kRelaxed);
  const bool isSettled = write.time() < block.syncedAt && kept.bytes() == 15 && !mine.isStrong() && !block.isParted;
  if (isSettled && !block.isCounting && !peek<u32>(&block.memory.shadows[index * 4])) block.memory.settledAt[index] = block.now;
}

// A worker cannot see the others' crowds, so it gives up where another block may have touched the same bytes.
WW_INLINE void requireOrderIfMet(const Block& block, const StampCell* stamps, u64 word, Stamp stamp, Stamp mine) {
  if (block.run.isParallel && stamp.bits && !isOwnTime(block, stamp.time()) && partsOf(stamps, word) & mine.bytes()) block.run.requireOrder();
}

WW_INLINE void visitGlobalWord(const Visit& visit, u64 index, Stamp mine, bool writes, bool changes) {
  Block& block = *visit.t.block;
  Buffer& buffer = *visit.place.buffer;
  Page& page = buffer.pages[index / Page::kWords];
  const u64 word = index % Page::kWords;
  StampCell* own = (writes ? page.writes : page.reads).load();
  if (!own) own = block.worker.pages.add(buffer, index / Page::kWords, writes);
  const Stamp seen{own[word].load()};
  Stamp old = seen;
  const Stamp wanted = stampAfter(old, mine, writes || precedes<false>(old, visit.t));
  if (writes) requireOrderIfMet(block, own, word, old, mine);
  if (visit.bytes < 4) addParts(own, word, old.bytes() | mine.bytes());
  if (!block.run.isParallel) own[word].store(wanted.bits, kRelaxed);
  else stampAmongWorkers(block, own[word], old, wanted, mine);
  // Another worker may have written the word meanwhile.
  if (writes && old.bits != seen.bits) block.run.requireOrder();

  StampCell* others = (writes ? page.reads : page.writes).load();
  const Stamp other{others ? others[word].load() : 0};
  requireOrderIfMet(block, others, word, other, mine);
  const Stamp displaced = needsCrowd<false>(visit.t, old, mine, writes) ? old : Stamp{};
  const bool metAnother = writes ? checkWrite<false>(visit, mine, old, other, changes) : checkRead(visit, mine, other, conflicts<false>(visit, mine, other));
  const bool wasCrowded = page.isCrowded.load(kRelaxed);
  if (displaced.bits && !wasCrowded) page.isCrowded.store(true, kRelaxed);
  if (displaced.bits || wasCrowded) visitCrowds<false>(visit, block.worker.globalCrowds, buffer.id, {index, mine, displaced, writes, changes, metAnother});
  if (!writes || !coversPlainWrite(visit, old)) return;
  if (!others) others = block.worker.pages.add(buffer, index / Page::kWords, false);
  others[word].store(old.bits | Stamp::kCoveredWrite, kRelaxed);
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
    const Visit word{t, visit.access, visit.place, visit.address + at, visit.bytes, visit.operation};
    if (visit.place.window == globalWindow) visitGlobalWord(word, (visit.place.offset + at) / 4, mine, stored, changes);
    else visitSharedWord(word, (visit.place.offset + at) / 4, mine, stored, changes);
  }
  t.passSite(site);
}

}  // namespace warpwise::device
