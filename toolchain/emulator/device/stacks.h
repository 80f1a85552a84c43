// A thread's local memory, and the registers that it saves while it waits.
#pragma once
#include "findings.h"

namespace warpwise::device {

// A GPU's limit for a thread's local memory. Calls may take as much of the host's stack, which is half of Windows' own.
constexpr u32 kStackBytes = 512 << 10;

inline Frame Lane::enter(const LocalObject* declared, u32 count, u32 at) {
  const Frame frame{objectCount, localBytes};
  const u32 bytes = u32(roundUp(declared[count - 1].offset + declared[count - 1].bytes, 8));
  if (u64(localBytes) + bytes > kStackBytes) fail(*this, "stack-overflow", at, Ending::illegalAddress);
  localBytes += bytes, objectCount += count;
  if (2 * localBytes > localStorage.size()) {
    std::vector<u8> larger(4 * localBytes);
    std::copy_n(local, frame.offset, larger.begin());
    std::copy_n(localShadows, frame.offset, larger.begin() + 2 * localBytes);
    localStorage.swap(larger);
    local = localStorage.data(), localShadows = local + 2 * localBytes;
  }
  if (objectCount > objects.size()) objects.resize(objectCount);
  for (u32 i = 0; i < count; i++) objects[frame.firstObject + i] = {frame.offset + declared[i].offset, declared[i].bytes};
  std::fill_n(local + frame.offset, bytes, u8(0));
  std::fill_n(localShadows + frame.offset, bytes, u8(kNeverWritten));
  return frame;
}

inline void Lane::checkDepth(u32 at) {
  const char here = 0;
  if (block->worker.stackStart - reinterpret_cast<u64>(&here) > kStackBytes) fail(*this, "stack-overflow", at, Ending::illegalAddress);
}

inline void Lane::growSaved() {
  savedStorage.resize(savedCapacity = 2 * savedBytes);
  saved = savedStorage.data();
}

}  // namespace warpwise::device
