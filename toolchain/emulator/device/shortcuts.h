// The commonest accesses: of whole words, written and in bounds, whose stamps show at a glance that there is no race.
// These leave the same stamps as races.h, but most call nothing, and so work in registers. At any doubt they give up,
// and the whole checks run: a stamp that is left twice changes nothing.
#pragma once
#include "races.h"

namespace warpwise::device {

WW_INLINE bool isOrdinary(const Lane& t, const Access& access) { return access.order < Order::isVolatile && !t.block->isCounting; }

template <u32 bytes>
WW_INLINE bool areAll(const u8* flags, u8 value) {
  if constexpr (bytes > 8) return areAll<8>(flags, value) && areAll<bytes - 8>(flags + 8, value);
  else return peek<Unsigned<bytes>>(flags) == Unsigned<bytes>(value * 0x0101010101010101ull);
}

template <u32 bytes>
WW_INLINE void overwrite(Lane& t, u8* data, const void* value) {
  t.block->worker.changes += std::memcmp(data, value, bytes) != 0;
  std::memcpy(data, value, bytes);
}

// For a stamp of the thread's own block.
WW_INLINE bool plainlyPrecedes(Stamp stamp, const Lane& t) {
  if (WW_MOSTLY(stamp.time() < t.block->syncedAt) || stamp.thread() == t.number) return true;
  return stamp.thread() / 32 == t.number / 32 && stamp.time() < t.warp->syncedAt;
}

// A plain read of the whole word. Only a read that is ordered after it takes its place.
WW_INLINE bool coversAnyRead(Stamp stamp) { return stamp.order() == Order::plain && stamp.bytes() == 15; }

WW_INLINE Stamp stampOfWords(const Lane& t, const Access& access) { return Stamp::of(t.block->now, blame(t, access.site), t.number, access.order, 15); }

template <u32 bytes>
WW_INLINE bool isSharedAtHand(const Lane& t, u32 offset, const Access& access) {
  return offset % bytes == 0 && t.block->run.sharedLayout.holds(offset, bytes) && isOrdinary(t, access) && !t.block->isCrowded;
}

template <u32 bytes>
WW_INLINE bool passSharedLoad(Lane& t, u32 offset, const Access& access) {
  Block& block = *t.block;
  if (!isSharedAtHand<bytes>(t, offset, access) || !areAll<bytes>(&block.memory.shadows[offset], 0)) return false;
  const Stamp mine = stampOfWords(t, access);
  for (u32 word = 0; word < bytes / 4; word++) {
    const u64 index = u64(offset / 4) + word;
    SharedMemory::Word& stamps = block.memory.words[index];
    if (!plainlyPrecedes({stamps.write.load(kRelaxed)}, t)) return false;
    const Stamp read{stamps.read.load(kRelaxed)};
    if (plainlyPrecedes(read, t)) stamps.read.store(mine.bits, kRelaxed);
    else if (read.time() != block.now || !coversAnyRead(read)) return false;
    if (Stamp{stamps.write.load(kRelaxed)}.time() < block.syncedAt) block.memory.settledAt[index] = block.now;
  }
  t.passSite(mine.site());
  return true;
}

// In a block that has parted, every reader is kept. A word that has a crowd of them, and no new write, needs no more.
template <u32 bytes>
WW_INLINE bool passCrowdedLoad(Lane& t, u32 offset, const Access& access) {
  Block& block = *t.block;
  if (!block.isParted || offset % bytes || !block.run.sharedLayout.holds(offset, bytes) || !isOrdinary(t, access)) return false;
  if (!areAll<bytes>(&block.memory.shadows[offset], 0)) return false;
  const Stamp mine = stampOfWords(t, access);
  auto& crowds = block.worker.sharedCrowds;
  for (u64 index = offset / 4; index < (offset + bytes) / 4; index++) {
    Crowd* reads = crowds.find(crowds.keyOf(block.ordinal, index, false));
    if (!reads || reads->latest < block.syncedAt || Stamp{block.memory.words[index].write.load(kRelaxed)}.time() >= block.syncedAt) return false;
    reads->add(mine);
  }
  t.passSite(mine.site());
  return true;
}

template <u32 bytes>
WW_INLINE bool passSharedStore(Lane& t, u32 offset, const Access& access, const void* value) {
  Block& block = *t.block;
  if (!isSharedAtHand<bytes>(t, offset, access)) return false;
  const Stamp mine = stampOfWords(t, access);
  for (u32 word = 0; word < bytes / 4; word++) {
    const u64 index = u64(offset / 4) + word;
    SharedMemory::Word& stamps = block.memory.words[index];
    if (!plainlyPrecedes({stamps.write.load(kRelaxed)}, t) || !plainlyPrecedes({stamps.read.load(kRelaxed)}, t)) return false;
    stamps.write.store(mine.bits, kRelaxed);
    block.memory.settledAt[index] = 0;
  }
  t.passSite(mine.site());
  overwrite<bytes>(t, block.bytes + offset, value);
  std::memset(&block.memory.shadows[offset], 0, bytes);
  return true;
}

// Null unless the worker has lately used the buffer.
template <u32 bytes>
WW_INLINE Buffer* bufferAtHand(Lane& t, u64 address, const Access& access) {
  Buffer* buffer = recentBuffer(t.block->worker, address);
  if (!buffer || (address | buffer->address) % bytes || address - buffer->address >= buffer->bytes / bytes * bytes) return nullptr;
  return !buffer->isFreed && isOrdinary(t, access) ? buffer : nullptr;
}

template <u32 bytes>
WW_INLINE bool isWritten(const Buffer& buffer, u64 offset) { return !buffer.hasGaps || areAll<bytes>(&buffer.written[offset], 1); }

WW_INLINE bool isOfThisTurn(const Block& block, Stamp stamp) { return stamp.time() >= block.turnStartedAt && stamp.time() <= block.now; }

WW_INLINE bool plainlyPrecedesInGrid(Stamp stamp, const Lane& t) { return !stamp.bits || (isOfThisTurn(*t.block, stamp) && plainlyPrecedes(stamp, t)); }

WW_INLINE bool replaceStamp(const Block& block, StampCell& cell, Stamp old, Stamp wanted) {
  if (block.run.isParallel) return cell.compare_exchange_strong(old.bits, wanted.bits);
  cell.store(wanted.bits, kRelaxed);
  return true;
}

// A read by a block that has ended, or by those of several workers, stays until a fence publishes something. A page
// counts its leading words that have one, and a load of those looks at no stamp. Stamps take twice the room of the
// data, so what many blocks read then stays in the processor's cache far better.
WW_INLINE void countLastingReads(const Block& block, Page& page, const StampCell* reads, u32 word) {
  if (page.lastingReads.load(kRelaxed) != word) return;
  for (; word < Page::kWords; page.lastingReads.store(++word, kRelaxed)) {
    const Stamp read{reads[word].load(kRelaxed)};
    if (!coversAnyRead(read) || u32(read.time() + 1) > block.worker.endedBefore) return;
  }
}

template <u32 bytes>
WW_INLINE bool passLastingLoad(Lane& t, const Buffer& buffer, u64 offset, const Access& access) {
  const Page& page = buffer.pages[offset / Page::kBytes];
  if (offset % Page::kBytes / 4 + bytes / 4 > page.lastingReads.load(kRelaxed) || page.writes.load() || t.block->run.publications.hasAny()) return false;
  t.passSite(blame(t, access.site));
  return true;
}

template <u32 bytes>
WW_INLINE bool passGlobalLoad(Lane& t, Buffer& buffer, u64 offset, const Access& access) {
  const Block& block = *t.block;
  Page& page = buffer.pages[offset / Page::kBytes];
  StampCell* const reads = page.reads.load();
  if (!reads || page.isCrowded.load(kRelaxed)) return false;
  WW_PREFETCH(reads + (offset % Page::kBytes + kCacheLine) / 4);
  const Stamp mine = stampOfWords(t, access);
  for (u32 next = 0; next < bytes / 4; next++) {
    const u32 word = offset % Page::kBytes / 4 + next;
    const Stamp old{reads[word].load()};
    if (plainlyPrecedesInGrid(old, t)) {
      if (!replaceStamp(block, reads[word], old, mine)) return false;
    } else if (!coversAnyRead(old) || (block.isParted && old.time() == block.now)) return false;
    else if (old.time() != block.now) {
      if ((old.time() >= block.startedAt && old.time() < block.now) || block.run.publications.hasAny()) return false;
      if (block.run.isParallel && old.shared(mine).bits != old.bits && !replaceStamp(block, reads[word], old, old.shared(mine))) return false;
      countLastingReads(block, page, reads, word);
    }
    const StampCell* writes = page.writes.load();
    if (writes && !plainlyPrecedesInGrid({writes[word].load()}, t)) return false;
  }
  t.passSite(mine.site());
  return true;
}

template <u32 bytes>
WW_INLINE bool passGlobalStore(Lane& t, u64 address, const Access& access, const void* value) {
  Buffer* buffer = bufferAtHand<bytes>(t, address, access);
  if (!buffer || buffer->memory == Memory::constant) return false;
  const u64 offset = address - buffer->address;
  Page& page = buffer->pages[offset / Page::kBytes];
  StampCell* const writes = page.writes.load();
  if (!writes || page.isCrowded.load(kRelaxed)) return false;
  const Stamp mine = stampOfWords(t, access);
  for (u32 next = 0; next < bytes / 4; next++) {
    const u32 word = offset % Page::kBytes / 4 + next;
    const Stamp old{writes[word].load()};
    if (!plainlyPrecedesInGrid(old, t) || !replaceStamp(*t.block, writes[word], old, mine)) return false;
    const StampCell* reads = page.reads.load();
    if (reads && !plainlyPrecedesInGrid({reads[word].load()}, t)) return false;
  }
  t.passSite(mine.site());
  overwrite<bytes>(t, buffer->data + offset, value);
  if (buffer->hasGaps) std::memset(&buffer->written[offset], 1, bytes);
  return true;
}

}  // namespace warpwise::device
