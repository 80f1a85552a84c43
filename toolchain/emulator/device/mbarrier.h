// An mbarrier is one word of shared memory, changed by atomics: its phase, the arrivals it expects and those it lacks.
#pragma once
#include "module.h"

namespace warpwise::mbarrier {

constexpr u64 kCountMask = (1 << 20) - 1, kPhase = u64(1) << 63;

inline u32 pendingOf(u64 state) { return u32(state & kCountMask); }
inline u64 init(u64, u64 count, u64) { return count << 20 | count; }

inline u64 arrive(u64 state, u64 count, u64 drops) {
  state -= count + (drops ? count << 20 : 0);
  return pendingOf(state) ? state : (state ^ kPhase) | (state >> 20 & kCountMask);
}

inline bool hasPassed(u64 state, u64 phase) { return state >> 63 != (phase & 1); }

}  // namespace warpwise::mbarrier
