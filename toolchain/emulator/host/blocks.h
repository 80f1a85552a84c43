// The program's allocations: where each came from, which unfinished work uses it, and the limit on them all.
#pragma once
#include <deque>
#include <set>

#include "order.h"

namespace warpwise::host {

using device::Memory;
using Operation = device::Touch::Kind;

struct Span {
  u64 begin, end;
  // The kernel's line; null for a copy.
  const Site* site;
  bool operator==(const Span& other) const { return begin == other.begin && end == other.end; }
};

struct Use {
  JobPointer job;
  Operation operation;
  // Sorted by their beginnings.
  std::vector<Span> spans;
  // The job orders itself with the host, by fences or atomics of system scope.
  bool isSharedWithHost = false;
};

struct Block {
  device::Allocation* allocation = nullptr;
  StackId allocatedAt = 0, freedAt = 0;
  bool isArray = false;
  unsigned hostFlags = 0;
  // Memory that a graph allocates lasts while a graph may use it again, or while `graphLease` says that it is live.
  bool isOfGraph = false;
  std::shared_ptr<void> graphLease;
  // For each lane, oldest first.
  std::map<u64, std::deque<Use>> uses;
  // For each page, while the host is kept from some.
  std::vector<Protection> guards;

  bool is(Memory memory) const { return allocation->memory == memory; }
  bool isOnHost() const { return is(Memory::pinned) || is(Memory::registered); }
  bool hostCanReach() const { return isOnHost() || is(Memory::managed); }
  bool isVariable() const { return allocation->name != nullptr; }
  // Whether the program asked CUDA for it, and so has to give it back.
  bool isAllocated() const { return !isVariable() && !is(Memory::registered) && !is(Memory::heap); }
  void* pointer() const { return reinterpret_cast<void*>(allocation->address); }
};

inline std::map<u64, Block>& blocks = forever<std::map<u64, Block>>();
// By their ids, so that findings come in the same order in every run.
inline std::set<u64>& blocksInUse = forever<std::set<u64>>();
inline u64 heldBytes = 0;

inline u64 memoryLimit() {
  static const u64 limit = strtoull(environmentVariable("WARPWISE_EMULATOR_MEMORY").c_str(), nullptr, 10);
  return limit;
}

inline Block& track(device::Allocation* allocation, StackId stack = 0) {
  Block& block = blocks[allocation->id];
  block.allocation = allocation;
  block.allocatedAt = stack;
  return block;
}

inline Block* blockWithId(u64 id) {
  const auto found = blocks.find(id);
  return found == blocks.end() ? nullptr : &found->second;
}

// A pointer, and the block that it is in or just beside.
struct Place {
  u64 address;
  Block* block = nullptr;
  s64 offset = 0;

  explicit Place(u64 at) : address(at) {
    const device::Allocation* allocation = device::allocationNear(address);
    if (allocation) block = blockWithId(allocation->id), offset = static_cast<s64>(address - allocation->address);
    if (block && block->is(Memory::registered) && !holds(1)) block = nullptr;
  }
  explicit Place(const void* pointer) : Place(reinterpret_cast<u64>(pointer)) {}

  bool holds(u64 bytes) const {
    const u64 size = block->allocation->bytes;
    return offset >= 0 && static_cast<u64>(offset) <= size && bytes <= size - offset;
  }
  bool isLive() const { return block && !block->allocation->isFreed && holds(1); }
  bool isPageable() const { return !block && !device::isDeviceAddress(address); }
  u8* bytes() const { return block ? block->allocation->data + offset : reinterpret_cast<u8*>(address); }
};

inline Record describe(const Block& block) {
  constexpr const char* kMemories[] = {"device", "constant", "managed", "pinned", "registered", "heap"};
  Record object;
  object.text("space", block.is(Memory::constant) ? "constant" : "global").number("bytes", block.allocation->bytes);
  object.text("memory", block.isArray ? "array" : kMemories[static_cast<int>(block.allocation->memory)]);
  if (block.isVariable()) return object.text("name", block.allocation->name);
  object.field("allocatedAt", siteOf(block.allocatedAt).json());
  return block.allocation->isFreed ? object.field("freedAt", siteOf(block.freedAt).json()) : object;
}

inline Record locate(const Block* block, s64 offset) {
  return block ? Record().field("object", describe(*block).json()).field("offset", std::to_string(offset)) : Record();
}

inline Record problem(const char* name, const Place& place) { return locate(place.block, place.offset).text("problem", name); }

inline Block& allocateBlock(u64 bytes, Memory memory) {
  device::Allocation* allocation = bytes <= memoryLimit() - heldBytes ? device::allocate(bytes, memory) : nullptr;
  if (!allocation) throw Refusal{cudaErrorMemoryAllocation, Record().text("problem", "memory-limit").number("bytes", bytes)};
  heldBytes += bytes;
  journal.peakBytes = std::max(journal.peakBytes, heldBytes);
  return track(allocation, journal.currentStack());
}

inline void unguard(Block& block) {
  if (!block.guards.empty()) protect(block.allocation->address, block.guards.size() * pageBytes(), Protection::open);
  block.guards.clear();
}

inline void release(Block& block, StackId stack) {
  // Fewer than the device remembers, so that `allocation` stays valid.
  constexpr size_t kFreedKept = 2048;
  static std::deque<u64>& freed = forever<std::deque<u64>>();
  const u64 id = block.allocation->id;
  const bool isRemembered = block.isAllocated();
  if (isRemembered) heldBytes -= block.allocation->bytes;
  unguard(block);
  block.uses.clear();
  blocksInUse.erase(id);
  block.freedAt = stack;
  device::release(block.allocation);
  if (!isRemembered) return void(blocks.erase(id));
  freed.push_back(id);
  if (freed.size() > kFreedKept) blocks.erase(freed.front()), freed.pop_front();
}

inline Record describe(const Use& use, const Span& span) {
  constexpr const char* kOperations[] = {"load", "store", "atomic"};
  const Action& action = use.job->action;
  const Record launchSite = siteOf(action.stack);
  Record work;
  work.text("name", action.name).text("operation", kOperations[use.operation]).field("launchSite", launchSite.json());
  return work.field("site", (span.site && !span.site->isLibrary ? siteOf(*span.site) : launchSite).json());
}

}  // namespace warpwise::host
