// Who last read or wrote a word, and when.
#pragma once
#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>

#include "module.h"

namespace warpwise::device {

// Time counts synchronisations, and each time belongs to one block. 0 is "never".
struct Stamp {
  // In the place of a read, it marks a plain write that an atomic has since covered.
  static constexpr u64 kCoveredWrite = u64(1) << 31;
  u64 bits = 0;

  static Stamp of(u32 time, u32 site, u32 thread, Order order, u32 bytes) {
    return {u64(time) << 32 | site << 16 | thread << 6 | u32(order) << 4 | bytes};
  }
  u32 time() const { return u32(bits >> 32); }
  u32 site() const { return bits >> 16 & 0x7fff; }
  u32 thread() const { return bits >> 6 & 1023; }
  Order order() const { return Order(bits >> 4 & 3); }
  // One bit for each byte of the word.
  u32 bytes() const { return bits & 15; }
  bool isStrong() const { return order() >= Order::isVolatile; }
  // The same, by another lane of the warp.
  Stamp byLane(u32 lane) const { return {(bits & ~u64(31 << 6)) | lane << 6}; }
  // With another worker's block's access added. Its time is nobody's.
  Stamp shared(Stamp other) const { return {bits | other.bytes() | ~u64(0) << 32}; }
};

using StampCell = std::atomic<u64>;

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

// Zeroed by the system, so a part that is never touched takes no memory.
template <typename T>
using Zeroed = std::unique_ptr<T[], Free>;

template <typename T>
Zeroed<T> zeroed(u64 count) {
  Zeroed<T> memory(static_cast<T*>(std::calloc(count + 1, sizeof(T))));
  if (!memory) throw std::bad_alloc();
  return memory;
}

}  // namespace warpwise::device
