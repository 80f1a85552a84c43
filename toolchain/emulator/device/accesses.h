// Loads, stores and atomics, each shown to every check.
#pragma once
#include "costs.h"
#include "unwritten.h"

namespace warpwise::device {

WW_NOINLINE inline void noteStrongAccess(const Visit& visit, bool writes) {
  Lane& t = visit.t;
  t.polledAddress = visit.address, t.polledBytes = visit.bytes;
  if (visit.place.buffer) t.block->run.requireOrder();
  const bool reachesHost = visit.access.order == Order::isVolatile || visit.access.flags & Access::systemScope;
  if (reachesHost && visit.place.buffer && visit.place.buffer->isHostVisible()) t.block->run.outcome.talksToHost = true;
  // Within a block, a lock or a flag works with no fence.
  if (writes && visit.access.flags & Access::signals) t.fence(Scope::block);
}

WW_INLINE void observe(const Visit& visit, const u8* stored) {
  if (visit.place.window > sharedWindow) return;
  if (visit.access.order >= Order::isVolatile) noteStrongAccess(visit, stored);
  if (visit.t.block->isCounting) countAccess(visit);
  checkRaces(visit, stored);
}

template <u32 bytes>
WW_INLINE Loaded loadScalar(Lane& t, u64 address, const Access& access) {
  const Place place = locate(t, address, access, bytes, Operation::load);
  if (!place.data) return {0, 0};
  observe({t, access, place, address, bytes, Operation::load}, nullptr);
  return {peek<Unsigned<bytes>>(place.data), shadowAt(t, place, address, access, bytes)};
}

template <u32 bytes>
WW_INLINE void storeScalar(Lane& t, u64 address, const Access& access, u64 value, u32 shadow) {
  const Place place = locate(t, address, access, bytes, Operation::store);
  if (!place.data) return;
  observe({t, access, place, address, bytes, Operation::store}, reinterpret_cast<const u8*>(&value));
  poke(place.data, Unsigned<bytes>(value));
  setShadowAt(t, place, access, bytes, shadow);
}

inline Loaded Lane::load1(u64 address, const Access& access) { return loadScalar<1>(*this, address, access); }
inline Loaded Lane::load2(u64 address, const Access& access) { return loadScalar<2>(*this, address, access); }
inline Loaded Lane::load4(u64 address, const Access& access) { return loadScalar<4>(*this, address, access); }
inline Loaded Lane::load8(u64 address, const Access& access) { return loadScalar<8>(*this, address, access); }
inline void Lane::store1(u64 address, const Access& access, u64 bits, u32 from) { storeScalar<1>(*this, address, access, bits, from); }
inline void Lane::store2(u64 address, const Access& access, u64 bits, u32 from) { storeScalar<2>(*this, address, access, bits, from); }
inline void Lane::store4(u64 address, const Access& access, u64 bits, u32 from) { storeScalar<4>(*this, address, access, bits, from); }
inline void Lane::store8(u64 address, const Access& access, u64 bits, u32 from) { storeScalar<8>(*this, address, access, bits, from); }

inline Place advanced(Place place, u32 bytes) {
  return {place.window, place.data + bytes, place.shadows ? place.shadows + bytes : nullptr, place.buffer, place.offset + bytes};
}

// `size` is a power of two, and may be less than the access's own.
WW_NOINLINE inline void loadBytes(Lane& t, u64 address, const Access& access, u32 size, u8* bytes, u8* shadows) {
  const Place place = locate(t, address, access, size, Operation::load);
  std::memset(shadows, 0, size);
  if (!place.data) return void(std::memset(bytes, 0, size));
  observe({t, access, place, address, size, Operation::load}, nullptr);
  std::memcpy(bytes, place.data, size);
  const u32 step = std::min<u32>(access.elementBytes, size);
  for (u32 at = 0; at < size; at += step)
    if (const u32 shadow = shadowAt(t, advanced(place, at), address + at, access, step)) std::memset(shadows + at, int(shadow), step);
}

WW_NOINLINE inline void storeBytes(Lane& t, u64 address, const Access& access, u32 size, const u8* bytes, const u8* shadows) {
  const Place place = locate(t, address, access, size, Operation::store);
  if (!place.data) return;
  observe({t, access, place, address, size, Operation::store}, bytes);
  std::memcpy(place.data, bytes, size);
  const u32 step = std::min<u32>(access.elementBytes, size);
  for (u32 at = 0; at < size; at += step) setShadowAt(t, advanced(place, at), access, step, shadows[at]);
}

inline void Lane::loadVector(u64 address, const Access& access, u8* bytes, u8* shadows) {
  loadBytes(*this, address, access, access.bytes, bytes, shadows);
}

inline void Lane::storeVector(u64 address, const Access& access, const u8* bytes, const u8* shadows) {
  storeBytes(*this, address, access, access.bytes, bytes, shadows);
}

inline u64 Lane::atomic(u64 address, const Access& access, AtomicUpdate update, u64 first, u64 second) {
  const u32 bytes = access.bytes;
  const Place place = locate(*this, address, access, bytes, Operation::atomic);
  if (!place.data) return 0;
  u64 old = 0;
  std::memcpy(&old, place.data, bytes);
  const u64 next = update(old, first, second) & lowBits(bytes * 8);
  const u32 unwritten = shadowAt(*this, place, address, access, bytes);
  // One that changes nothing, such as a CAS that fails, is only a read.
  observe({*this, access, place, address, bytes, Operation::atomic}, next == old ? nullptr : reinterpret_cast<const u8*>(&next));
  if (unwritten && !(access.flags & Access::overwrites)) useUnwritten(unwritten, access.site, Use::atomic);
  std::memcpy(place.data, &next, bytes);
  setShadowAt(*this, place, access, bytes, 0);
  return old;
}

}  // namespace warpwise::device
