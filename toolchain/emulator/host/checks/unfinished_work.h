// The host touches managed or pinned memory that work it has not waited for still uses. Such pages are kept from it,
// so that the access faults.
#pragma once
#include "../blocks.h"

namespace warpwise::host {

inline int liftedGuards = 0;

inline void guardSpans(Block& block, const Use& use) {
  const u64 page = pageBytes(), bytes = block.allocation->bytes;
  // A system call fails on a guarded page, and raises no fault. So a page that the use only begins or ends in stays
  // open, where the rest of it may be the start of a buffer that is large enough to be handed to the system.
  const u64 first = use.spans.front().begin, last = use.spans.back().end;
  const u64 least = bytes < page ? 0 : (first + page - 1) / page;
  const u64 most = bytes < page || last >= bytes ? block.guards.size() : last / page;
  const Protection protection = use.operation == Operation::read ? Protection::readOnly : Protection::closed;
  for (const Span& span : use.spans)
    for (u64 index = std::max(least, span.begin / page); index < most && index * page < span.end; index++)
      block.guards[index] = std::max(block.guards[index], protection);
}

inline void guard(Block& block) {
  const u64 page = pageBytes();
  unguard(block);
  block.guards.assign((block.allocation->bytes + page - 1) / page, Protection::open);
  for (const auto& lane : block.uses)
    for (const Use& use : lane.second)
      if (!use.isSharedWithHost) guardSpans(block, use);
  for (size_t begin = 0, end = 0; begin < block.guards.size(); begin = end) {
    while (end < block.guards.size() && block.guards[end] == block.guards[begin]) end++;
    if (block.guards[begin] == Protection::open) continue;
    if (!protect(block.allocation->address + begin * page, (end - begin) * page, block.guards[begin])) return unguard(block);
  }
}

// Registered memory shares its pages with the program's other data, and is left alone.
inline bool canBeGuarded(const Block& block) { return block.is(Memory::managed) || block.is(Memory::pinned); }

inline std::set<u64>& guardedBlocks = forever<std::set<u64>>();

inline void renewGuards() {
  if (liftedGuards > 0 || guardedBlocks.empty()) return;
  const bool seesFaults = seesMemoryFaults();
  for (auto id = guardedBlocks.begin(); id != guardedBlocks.end();) {
    Block* block = blockWithId(*id);
    const bool isKept = block && seesFaults && !block->uses.empty();
    if (block) isKept ? guard(*block) : unguard(*block);
    id = isKept ? std::next(id) : guardedBlocks.erase(id);
  }
}

// While a job runs, it is the device that touches the memory.
struct LiftedGuards {
  LiftedGuards() {
    if (liftedGuards++ > 0) return;
    for (const u64 id : guardedBlocks)
      if (Block* block = blockWithId(id)) unguard(*block);
  }
  ~LiftedGuards() {
    liftedGuards--;
    renewGuards();
  }
  LiftedGuards(const LiftedGuards&) = delete;
};

inline bool reportUnfinishedUse(const Place& place, bool wantsWriter) {
  const u64 offset = static_cast<u64>(place.offset);
  for (const auto& lane : place.block->uses)
    for (const Use& use : lane.second) {
      if (use.isSharedWithHost || (use.operation != Operation::read) != wantsWriter) continue;
      for (const Span& span : use.spans)
        if (span.begin <= offset && offset < span.end) {
          const Record finding = locate(place.block, place.offset).field("other", describe(use, span).json());
          journal.report("unfinished-work", journal.currentStack(), finding);
          return true;
        }
    }
  return false;
}

// Opens the page by one step. If the access then faults again it was a write, which no system has to tell us.
inline bool takeGuardedAccess(const Place& place) {
  Block& block = *place.block;
  const u64 page = pageBytes(), index = static_cast<u64>(place.offset) / page;
  if (!canBeGuarded(block) || block.allocation->isFreed || place.offset < 0 || index * page >= block.allocation->bytes) return false;
  // Another thread has lifted the guard meanwhile.
  if (block.guards.empty() || block.guards[index] == Protection::open) return true;
  const bool isClosed = block.guards[index] == Protection::closed;
  block.guards[index] = isClosed ? Protection::readOnly : Protection::open;
  if (reportUnfinishedUse(place, isClosed) || !protect(block.allocation->address + index * page, page, block.guards[index]))
    unguard(block);
  journal.saveIfDue();
  return true;
}

}  // namespace warpwise::host
