// The rest of what a kernel can ask for: the heap, clocks, directed rounding of doubles, and to stop.
#pragma once
#include <cfenv>
#include <cmath>

#include "findings.h"

namespace warpwise::device {

inline u64 heapBytesUsed = 0;

inline u64 Lane::allocate(u64 bytes) {
  block->run.requireOrder();
  const u64 limit = block->run.launch.heapBytes;
  Buffer* buffer = bytes <= limit && heapBytesUsed + roundUp(bytes, 16) <= limit ? arena().allocate(bytes, Memory::heap) : nullptr;
  if (!buffer) return 0;
  heapBytesUsed += roundUp(bytes, 16);
  return buffer->address;
}

inline void Lane::free(u32 at, u64 address) {
  if (!address) return;
  Run& run = block->run;
  run.requireOrder();
  Buffer* buffer = arena().around(address);
  const bool isHeapBlock = buffer && buffer->address == address && buffer->memory == Memory::heap;
  if (!isHeapBlock || buffer->isFreed)
    return report(run, "bad-free", whoIs(*this), blame(*this, at), 0, [&](Json& json) {
      json.address("address", address).flag("isFreed", isHeapBlock);
      return u64(0);
    });
  // Its stamps are in use until the launch ends.
  buffer->isFreed = true;
  heapBytesUsed -= roundUp(buffer->bytes, 16);
  run.freedOnDevice.push_back(buffer);
}

inline u64 Lane::special(Special which) {
  // No time is emulated. The clock only moves on, and fast, so that a loop which waits for it ends.
  constexpr u64 kCyclesPerReading = 10000;
  static u64 cycles = 0;
  Run& run = block->run;
  switch (which) {
    case Special::dynamicSharedBytes: return run.launch.dynamicSharedBytes;
    case Special::totalSharedBytes: return run.launch.dynamicSharedBytes + run.launch.kernel->staticSharedBytes;
    case Special::clock:
      run.requireOrder();
      block->worker.changes++;
      return cycles += kCyclesPerReading;
    default:
      hasAskedForGrid = true;
      if (!run.launch.isCooperative) return 0;
      if (!run.gridWorkspace) {
        if (!(run.gridWorkspace = arena().allocate(64, Memory::device))) throw std::bad_alloc();
        markWritten(*run.gridWorkspace, 0, run.gridWorkspace->bytes);
      }
      return run.gridWorkspace->address;
  }
}

inline double Lane::roundDirected(Arithmetic arithmetic, Rounding rounding, double first, double second, double third) {
  // Volatile, so that the compiler computes between the two changes of mode.
  volatile double x = first, y = second, z = third;
  std::fesetround(rounding == rz ? FE_TOWARDZERO : rounding == rm ? FE_DOWNWARD : FE_UPWARD);
  switch (arithmetic) {
    case Arithmetic::add: x = x + y; break;
    case Arithmetic::multiply: x = x * y; break;
    case Arithmetic::fma: x = std::fma(x, y, z); break;
    case Arithmetic::divide: x = x / y; break;
    case Arithmetic::sqrt: x = std::sqrt(x); break;
  }
  std::fesetround(FE_TONEAREST);
  return x;
}

inline void Lane::stop(Stop why, u32 at, const char* name) {
  if (why == Stop::exit) throw Exit{};
  if (why == Stop::notEmulated) fail(*this, "not-emulated", at, Ending::notEmulated, "name", name);
  if (why == Stop::badFunctionPointer) fail(*this, "bad-function-pointer", at, Ending::illegalAddress);
  // Cooperative groups trap when they find no workspace.
  const bool lacksGrid = hasAskedForGrid && !block->run.launch.isCooperative && !isUsers(*block, at);
  fail(*this, lacksGrid ? "grid-sync-not-cooperative" : "trap", at, Ending::trapped);
}

}  // namespace warpwise::device
