// Values that were never written. Reading one, copying it and computing with it are no faults, as padding is copied
// and idle lanes compute. Its shadow names an origin, which is reported when the value decides something.
#pragma once
#include "bounds.h"

namespace warpwise::device {

// One origin for each line and kind, which holds the latest such read.
inline u32 addOrigin(Lane& t, const Origin& origin) {
  std::vector<Origin>& origins = t.block->worker.origins;
  size_t index = 0;
  while (index < origins.size() && (origins[index].site != origin.site || origins[index].kind != origin.kind)) index++;
  if (index == kNeverWritten - 1) index--;
  if (index == origins.size()) origins.push_back(origin);
  else origins[index] = origin;
  return u32(index + 1);
}

inline bool isNeverWritten(const Place& place, s64 at) {
  return place.buffer ? !place.buffer->written[place.offset + u64(at)] : place.shadows[at] == kNeverWritten;
}

// Padding is shorter than its struct's alignment, so it never fills an aligned 16 bytes.
inline bool mayBePadding(const Place& place, const Spot& spot) {
  const s64 start = spot.offset & ~s64(15), end = std::min(start + 16, s64(spot.objectBytes));
  for (s64 at = start; at < end; at++)
    if (!isNeverWritten(place, at - spot.offset)) return true;
  return false;
}

WW_NOINLINE inline u32 shadowOfUnknown(Lane& t, u64 address, const Access& access, u32 bytes) {
  const Place place = locate(t, address, access, bytes, Operation::load);
  for (u32 i = 0; i < bytes; i++)
    if (place.buffer ? !isNeverWritten(place, i) : !place.shadows[i]) return 0;
  if (!isNeverWritten(place, 0)) return place.shadows[0];
  // Libraries read their own scratch space before it is written, by design.
  const u32 site = blame(t, access.site);
  if (!isUsers(*t.block, site) || (!place.buffer && access.flags & Access::inLibrary && access.order != Order::atomic)) return 0;
  const Spot spot = spotOf(t, address);
  return addOrigin(t, {Origin::memory, site, whoIs(t), spot, bytes, 0, 0, mayBePadding(place, spot)});
}

// A value that is partly written counts as known, so the first byte settles most cases.
WW_INLINE u32 shadowAt(Lane& t, const Place& place, u64 address, const Access& access, u32 bytes) {
  const bool isKnown = place.buffer ? !place.buffer->hasGaps || place.buffer->written[place.offset] : !place.shadows || !*place.shadows;
  return isKnown ? 0 : shadowOfUnknown(t, address, access, bytes);
}

inline void Lane::useUnwritten(u32 used, u32 at, Use use) {
  static const char* const uses[] = {"branch", "address", "store", "atomic", "print"};
  if (used == kNeverWritten) return;
  Run& run = block->run;
  const Origin& origin = block->worker.origins[used - 1];
  if (origin.kind == Origin::absentLane)
    return report(run, "warp-mask", origin.who, origin.site, 0, [&](Json& json) {
      json.text("problem", "source-lane").number("mask", origin.mask).number("lane", origin.lane);
      return u64(0);
    });
  report(run, "unwritten", origin.who, origin.site, 0, [&](Json& json) {
    if (origin.kind == Origin::memory) json.object("access", accessJson(run, origin.spot, Operation::load, origin.bytes));
    json.text("use", uses[int(use)]).object("usedAt", placeJson(run, blame(*this, at)));
    return origin.spot.allocation;
  });
}

// A result that reaches global memory is a use. Once reported, it counts as written, so one fault is not told twice.
WW_COLD inline bool reportsStore(Lane& t, const Access& access, u32 shadow) {
  if (shadow == kNeverWritten) return false;
  const bool isLoneCopy = access.flags & Access::scalarCopy && !t.block->worker.origins[shadow - 1].mayBePadding;
  if (!isLoneCopy && !(access.flags & Access::computed)) return false;
  t.useUnwritten(shadow, access.site, Use::store);
  return true;
}

WW_INLINE void setShadowAt(Lane& t, const Place& place, const Access& access, u32 bytes, u32 shadow) {
  if (!place.buffer) return void(std::memset(place.shadows, int(shadow), bytes));
  const bool isWritten = !shadow || reportsStore(t, access, shadow);
  if (!place.buffer->written || (isWritten && !place.buffer->hasGaps)) return;
  std::memset(&place.buffer->written[place.offset], isWritten, bytes);
  if (!isWritten) place.buffer->hasGaps = true;
}

inline u32 Lane::unwrittenRegister(u32 at) { return addOrigin(*this, {Origin::variable, at, whoIs(*this), {}, 0, 0, 0, false}); }

inline u32 Lane::unwrittenLocal(u32 offset, const Access& access) {
  u32 object = objectCount - 1;
  while (objects[object].offset > offset) object--;
  return shadowOfUnknown(*this, localAddress(object) + offset - objects[object].offset, access, access.elementBytes);
}

}  // namespace warpwise::device
