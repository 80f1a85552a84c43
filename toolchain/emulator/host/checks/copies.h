// A copy or a fill must lie within live blocks, and go the way that it says.
#pragma once
#include "../blocks.h"

namespace warpwise::host {

inline void checkRange(const Place& place, u64 bytes) {
  const auto refuse = [&](const char* name) { throw Refusal{cudaErrorInvalidValue, problem(name, place).number("bytes", bytes)}; };
  if (place.address == 0) refuse("null");
  if (place.isPageable()) return;
  if (!place.block || place.block->allocation->isFreed) refuse("freed");
  if (!place.holds(bytes)) refuse("overrun");
}

inline bool isOnDevice(const Place& place) { return place.block && !place.block->isOnHost(); }

inline const char* directionOf(const Place& to, const Place& from) {
  constexpr const char* kDirections[2][2] = {{"host-to-host", "host-to-device"}, {"device-to-host", "device-to-device"}};
  return kDirections[isOnDevice(from)][isOnDevice(to)];
}

inline void checkDirection(const Place& to, const Place& from, cudaMemcpyKind kind, StackId stack) {
  if (kind == cudaMemcpyDefault) return;
  const bool saysToDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool saysFromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  Record details = Record().text("direction", directionOf(to, from));
  if ((saysToDevice && !to.block) || (saysFromDevice && !from.block))
    throw Refusal{cudaErrorInvalidValue, details.text("problem", "direction")};
  const auto isOnlyOnDevice = [](const Place& place) { return place.block && !place.block->hostCanReach(); };
  if ((!saysToDevice && isOnlyOnDevice(to)) || (!saysFromDevice && isOnlyOnDevice(from)))
    journal.report("wrong-direction", stack, details.text("call", currentCall));
}

}  // namespace warpwise::host
