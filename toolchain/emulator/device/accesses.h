// Loads, stores and atomics, each shown to every check.
#pragma once
#include "costs.h"
#include "shortcuts.h"
#include "unwritten.h"

namespace warpwise::device {

inline void noteStrongAccess(const Visit& visit, bool writes) {
  Lane& t = visit.t;
  t.polledAddress = visit.address, t.polledBytes = visit.bytes;
  if (visit.place.buffer) t.block->run.requireOrder();
  const bool reachesHost = visit.access.order == Order::isVolatile || visit.access.flags & Access::systemScope;
  if (reachesHost && visit.place.buffer && visit.place.buffer->isHostVisible()) t.block->run.outcome.talksToHost = true;
  // Within a block, a lock or a flag works with no fence.
  if (writes && visit.access.flags & Access::signals) t.fence(Scope::block);
}

WW_NOINLINE inline void observe(const Visit& visit, const u8* stored) {
  if (visit.place.window > sharedWindow) return;
  if (visit.access.order >= Order::isVolatile) noteStrongAccess(visit, stored);
  if (visit.t.block->isCounting) countAccess(visit);
  checkRaces(visit, stored);
}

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

WW_INLINE u64 give(Lane& t, u64 value, u32 shadow) {
  t.loadedShadow = shadow;
  return value;
}

WW_NOINLINE inline u64 loadScalar(Lane& t, u64 address, const Access& access) {
  u8 bytes[8] = {}, shadows[8];
  loadBytes(t, address, access, access.bytes, bytes, shadows);
  return give(t, peek<u64>(bytes), shadows[0]);
}

WW_NOINLINE inline void storeScalar(Lane& t, u64 address, const Access& access, u64 value, u32 shadow) {
  const u8 shadows[] = {u8(shadow)};
  storeBytes(t, address, access, access.bytes, reinterpret_cast<const u8*>(&value), shadows);
}

// The same checks, compiled for one width and one window.
template <u32 bytes, Window window>
WW_NOINLINE u64 loadQuickly(Lane& t, u64 address, const Access& access) {
  const Place place = find(t, window, address, bytes, Operation::load);
  if (WW_RARELY(!place.data)) return loadScalar(t, address, access);
  if (window != localWindow) checkRaces({t, access, place, address, bytes, Operation::load}, nullptr);
  return give(t, peek<Unsigned<bytes>>(place.data), shadowAt(t, place, address, access, bytes));
}

template <u32 bytes, Window window>
WW_NOINLINE void storeQuickly(Lane& t, u64 address, const Access& access, u64 value, u32 shadow) {
  const Place place = find(t, window, address, bytes, Operation::store);
  if (WW_RARELY(!place.data)) return storeScalar(t, address, access, value, shadow);
  u8 stored[8];
  poke(stored, value);
  if (window != localWindow) checkRaces({t, access, place, address, bytes, Operation::store}, stored);
  poke(place.data, Unsigned<bytes>(value));
  setShadowAt(t, place, access, bytes, shadow);
}

template <u32 bytes>
WW_NOINLINE u64 loadChecked(Lane& t, u64 address, const Access& access) {
  if (address >> 48 == localWindow) return loadQuickly<bytes, localWindow>(t, address, access);
  if (address >> 48 == globalWindow && isOrdinary(t, access)) return loadQuickly<bytes, globalWindow>(t, address, access);
  if (address >> 48 == sharedWindow && isOrdinary(t, access)) return loadQuickly<bytes, sharedWindow>(t, address, access);
  return loadScalar(t, address, access);
}

template <u32 bytes>
WW_NOINLINE u64 loadCrowded(Lane& t, u64 address, const Access& access) {
  if (!passCrowdedLoad<bytes>(t, u32(address), access)) return loadChecked<bytes>(t, address, access);
  return give(t, peek<Unsigned<bytes>>(t.block->bytes + u32(address)), 0);
}

// Each shortcut is a function that ends in a jump, so that the registers which one needs are not saved for the others.
template <u32 bytes>
WW_NOINLINE u64 loadShared(Lane& t, u64 address, const Access& access) {
  if (!passSharedLoad<bytes>(t, u32(address), access)) return loadCrowded<bytes>(t, address, access);
  return give(t, peek<Unsigned<bytes>>(t.block->bytes + u32(address)), 0);
}

template <u32 bytes>
WW_NOINLINE u64 loadAndStamp(Lane& t, u64 address, const Access& access, Buffer& buffer) {
  if (!passGlobalLoad<bytes>(t, buffer, address - buffer.address, access)) return loadChecked<bytes>(t, address, access);
  return give(t, peek<Unsigned<bytes>>(buffer.data + (address - buffer.address)), 0);
}

template <u32 bytes>
WW_INLINE u64 loadAny(Lane& t, u64 address, const Access& access) {
  if (address >> 48 == sharedWindow) return loadShared<bytes>(t, address, access);
  Buffer* buffer = address >> 48 == globalWindow ? bufferAtHand<bytes>(t, address, access) : nullptr;
  if (!buffer) return loadChecked<bytes>(t, address, access);
  const u64 offset = address - buffer->address;
  // In a tile, only a later block reads on along the row, which the processor does not foresee.
  WW_PREFETCH(buffer->data + offset + kCacheLine);
  if (!isWritten<bytes>(*buffer, offset)) return loadChecked<bytes>(t, address, access);
  if (!passLastingLoad<bytes>(t, *buffer, offset, access)) return loadAndStamp<bytes>(t, address, access, *buffer);
  return give(t, peek<Unsigned<bytes>>(buffer->data + offset), 0);
}

template <u32 bytes>
WW_NOINLINE void storeChecked(Lane& t, u64 address, const Access& access, u64 value, u32 shadow) {
  if (address >> 48 == localWindow) return storeQuickly<bytes, localWindow>(t, address, access, value, shadow);
  if constexpr (bytes == 4) {
    if (address >> 48 == globalWindow && isOrdinary(t, access)) return storeQuickly<bytes, globalWindow>(t, address, access, value, shadow);
    if (address >> 48 == sharedWindow && isOrdinary(t, access)) return storeQuickly<bytes, sharedWindow>(t, address, access, value, shadow);
  }
  storeScalar(t, address, access, value, shadow);
}

template <u32 bytes, Window window>
WW_NOINLINE void storeKnown(Lane& t, u64 address, const Access& access, Unsigned<bytes> value) {
  if (window == sharedWindow ? !passSharedStore<bytes>(t, u32(address), access, &value) : !passGlobalStore<bytes>(t, address, access, &value))
    storeChecked<bytes>(t, address, access, value, 0);
}

template <u32 bytes>
WW_INLINE void storeAny(Lane& t, u64 address, const Access& access, u64 value, u32 shadow) {
  if (!shadow && address >> 48 == sharedWindow) return storeKnown<bytes, sharedWindow>(t, address, access, Unsigned<bytes>(value));
  if (!shadow && address >> 48 == globalWindow) return storeKnown<bytes, globalWindow>(t, address, access, Unsigned<bytes>(value));
  storeChecked<bytes>(t, address, access, value, shadow);
}

template <u32 size>
WW_NOINLINE void loadWords(Lane& t, u64 address, const Access& access, u8* bytes, u8* shadows) {
  const u8* data = nullptr;
  if (address >> 48 == sharedWindow) {
    if (passSharedLoad<size>(t, u32(address), access) || passCrowdedLoad<size>(t, u32(address), access)) data = t.block->bytes + u32(address);
  } else if (Buffer* buffer = address >> 48 == globalWindow ? bufferAtHand<size>(t, address, access) : nullptr) {
    const u64 offset = address - buffer->address;
    if (isWritten<size>(*buffer, offset) && (passLastingLoad<size>(t, *buffer, offset, access) || passGlobalLoad<size>(t, *buffer, offset, access)))
      data = buffer->data + offset;
  }
  if (!data) return loadBytes(t, address, access, size, bytes, shadows);
  std::memcpy(bytes, data, size);
  std::memset(shadows, 0, size);
}

template <u32 size>
WW_NOINLINE void storeWords(Lane& t, u64 address, const Access& access, const u8* bytes, const u8* shadows) {
  if (areAll<size>(shadows, 0)) {
    if (address >> 48 == sharedWindow && passSharedStore<size>(t, u32(address), access, bytes)) return;
    if (address >> 48 == globalWindow && passGlobalStore<size>(t, address, access, bytes)) return;
  }
  storeBytes(t, address, access, size, bytes, shadows);
}

inline u64 Lane::load1(u64 address, const Access& access) { return loadChecked<1>(*this, address, access); }
inline u64 Lane::load2(u64 address, const Access& access) { return loadChecked<2>(*this, address, access); }
inline u64 Lane::load4(u64 address, const Access& access) { return loadAny<4>(*this, address, access); }
inline u64 Lane::load8(u64 address, const Access& access) { return loadAny<8>(*this, address, access); }
inline void Lane::store1(u64 address, const Access& access, u64 bits, u32 from) { storeChecked<1>(*this, address, access, bits, from); }
inline void Lane::store2(u64 address, const Access& access, u64 bits, u32 from) { storeChecked<2>(*this, address, access, bits, from); }
inline void Lane::store4(u64 address, const Access& access, u64 bits, u32 from) { storeAny<4>(*this, address, access, bits, from); }
inline void Lane::store8(u64 address, const Access& access, u64 bits, u32 from) { storeAny<8>(*this, address, access, bits, from); }

inline void Lane::loadVector(u64 address, const Access& access, u8* bytes, u8* shadows) {
  if (access.bytes == 16) return loadWords<16>(*this, address, access, bytes, shadows);
  if (access.bytes == 8) return loadWords<8>(*this, address, access, bytes, shadows);
  loadBytes(*this, address, access, access.bytes, bytes, shadows);
}

inline void Lane::storeVector(u64 address, const Access& access, const u8* bytes, const u8* shadows) {
  if (access.bytes == 16) return storeWords<16>(*this, address, access, bytes, shadows);
  if (access.bytes == 8) return storeWords<8>(*this, address, access, bytes, shadows);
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
