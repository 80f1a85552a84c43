// Global memory. Addresses come from one reserved range, with unused space round each block, and are not soon reused.
#pragma once
#include <algorithm>
#include <cstring>
#include <deque>
#include <map>

#include "address-space.h"
#include "bits.h"
#include "device.h"
#include "stamp.h"

namespace warpwise::device {

constexpr u64 kCacheLine = 64;

// The stamps of one kilobyte, while a kernel that touches it runs.
struct Page {
  static constexpr u64 kBytes = 1024, kWords = kBytes / 4;
  std::atomic<StampCell*> reads, writes;
  // How many of its first words have a read stamp that no read will replace (see shortcuts.h).
  std::atomic<u32> lastingReads;
  // Some word of it may have a crowd (see crowds.h).
  std::atomic<bool> isCrowded;
};

struct Buffer : Allocation {
  // The addresses that it keeps from others.
  u64 slotStart = 0, slotEnd = 0;
  Zeroed<u8> storage;
  // 1 for each byte that was written. Null where all count as written.
  Zeroed<u8> written;
  // False where `written` holds no 0, so that a load need not look there.
  std::atomic<bool> hasGaps{false};
  Zeroed<Page> pages;

  bool holds(u64 start, u64 size) const { return start - address < bytes && size <= bytes - (start - address); }
  u64 distanceTo(u64 other) const { return other < address ? address - other : other - std::min(other, address + bytes); }
  bool isHostVisible() const { return data == reinterpret_cast<u8*>(address); }
};

inline u64 roundUp(u64 bytes, u64 unit) { return (bytes + unit - 1) / unit * unit; }

class Arena {
 public:
  Arena() {
    for (size_ = u64(1) << 40; size_ > kGranule && !(start_ = reinterpret_cast<u64>(reservePages(size_)));) size_ /= 2;
    next_ = start_;
  }

  Buffer* allocate(u64 bytes, Memory memory) {
    if (bytes > size_) return nullptr;
    const u64 unit = memory == Memory::heap ? 512 : kGranule;
    const u64 margin = memory == Memory::heap ? unit : std::clamp(roundUp(bytes, unit), 2 * unit, u64(1) << 28);
    const u64 slotBytes = roundUp(bytes, unit) + 2 * margin, slot = findSlot(slotBytes, unit);
    if (!slot) return nullptr;
    try {
      auto buffer = describe(slot + margin, bytes, memory);
      buffer->slotStart = slot, buffer->slotEnd = slot + slotBytes;
      if (memory != Memory::managed && memory != Memory::pinned) {
        buffer->storage = zeroed<u8>(bytes);
        buffer->data = buffer->storage.get();
        buffer->written = zeroed<u8>(bytes);
        buffer->hasGaps = true;
      } else if (bytes && !commitPages(buffer->data, roundUp(bytes, kGranule))) return nullptr;
      next_ = buffer->slotEnd;
      return (buffers_[slot] = std::move(buffer)).get();
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  Buffer* adopt(u64 address, u64 bytes) {
    auto buffer = describe(address, bytes, Memory::registered);
    buffer->slotStart = address, buffer->slotEnd = address + bytes;
    return (buffers_[address] = std::move(buffer)).get();
  }

  void release(Buffer& buffer) {
    if (buffer.memory == Memory::registered) return forget(buffer.slotStart);
    if (buffer.isHostVisible() && buffer.bytes) dropPages(buffer.data, roundUp(buffer.bytes, kGranule));
    buffer.isFreed = true;
    buffer.data = nullptr;
    buffer.storage.reset(), buffer.written.reset(), buffer.pages.reset();
    freed_.push_back(buffer.slotStart);
    if (freed_.size() <= kFreedKept) return;
    forget(freed_.front());
    freed_.pop_front();
  }

  // The buffer in whose slot the address lies.
  WW_NOINLINE Buffer* around(u64 address) const {
    const auto after = buffers_.upper_bound(address);
    return after != buffers_.begin() && address < std::prev(after)->second->slotEnd ? std::prev(after)->second.get() : nullptr;
  }

  bool contains(u64 address) const { return address - start_ < size_; }

 private:
  // A multiple of every system's page.
  static constexpr u64 kGranule = 64 << 10, kFreedKept = 4096;

  std::unique_ptr<Buffer> describe(u64 address, u64 bytes, Memory memory) {
    auto buffer = std::make_unique<Buffer>();
    static_cast<Allocation&>(*buffer) = {address, bytes, reinterpret_cast<u8*>(address), memory, ++lastId_, false, nullptr};
    buffer->pages = zeroed<Page>(bytes / Page::kBytes + 1);
    return buffer;
  }

  void forget(u64 slot) { buffers_.erase(slot); }

  u64 findSlot(u64 bytes, u64 unit) const {
    for (u64 from : {next_, start_}) {
      if (const Buffer* taken = around(from)) from = taken->slotEnd;
      from = roundUp(from, unit);
      for (auto after = buffers_.lower_bound(from - unit + 1); after != buffers_.end() && after->first < from + bytes; ++after)
        from = roundUp(after->second->slotEnd, unit);
      if (from + bytes <= start_ + size_) return from;
    }
    return 0;
  }

  u64 start_ = 0, size_ = 0, next_ = 0, lastId_ = 0;
  std::map<u64, std::unique_ptr<Buffer>> buffers_;
  std::deque<u64> freed_;
};

// Never destroyed: a program's own static objects may free memory as it exits.
inline Arena& arena() {
  static Arena& instance = *new Arena;
  return instance;
}

Allocation* allocate(u64 bytes, Memory memory) { return arena().allocate(bytes, memory); }
Allocation* adopt(void* host, u64 bytes) { return arena().adopt(reinterpret_cast<u64>(host), bytes); }
void release(Allocation* allocation) { arena().release(*static_cast<Buffer*>(allocation)); }
Allocation* allocationNear(u64 address) { return arena().around(address); }

bool isDeviceAddress(u64 address) {
  const Buffer* buffer = arena().around(address);
  return arena().contains(address) && !(buffer && (buffer->memory == Memory::managed || buffer->memory == Memory::pinned));
}

inline u8* writtenOf(const Allocation& allocation) { return static_cast<const Buffer&>(allocation).written.get(); }

void markWritten(Allocation& allocation, u64 offset, u64 bytes) {
  if (u8* written = writtenOf(allocation)) std::memset(written + offset, 1, bytes);
  if (bytes == allocation.bytes) static_cast<Buffer&>(allocation).hasGaps = false;
}

void copyWritten(Allocation& to, u64 toOffset, const Allocation& from, u64 fromOffset, u64 bytes) {
  if (!writtenOf(to) || !static_cast<const Buffer&>(from).hasGaps) return markWritten(to, toOffset, bytes);
  std::memmove(writtenOf(to) + toOffset, writtenOf(from) + fromOffset, bytes);
  static_cast<Buffer&>(to).hasGaps = true;
}

}  // namespace warpwise::device
