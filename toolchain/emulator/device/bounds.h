// Finds the bytes behind an address, or reports why there are none: out of bounds, freed, misaligned or wild.
#pragma once
#include "findings.h"

namespace warpwise::device {

struct Place {
  Window window;
  // Null where the access is at fault, and is left out.
  u8* data;
  // Of shared and local memory.
  u8* shadows;
  // Of global memory.
  Buffer* buffer;
  u64 offset;
};

inline u64 localObjectOf(u64 address) { return (address - baseOf(localWindow) + (1 << (kLocalObjectBits - 1))) >> kLocalObjectBits; }

// Shared addresses have 32 bits on a GPU, so an unsigned index that wraps comes out as a negative one.
inline Spot spotNear(const Lane& t, u64 address) {
  Spot spot;
  spot.address = address;
  const auto within = [&](Space space, u64 bytes, s64 offset) {
    spot.hasObject = true, spot.space = space, spot.objectBytes = bytes, spot.offset = offset;
  };
  const Window window = windowOf(address);
  if (window == sharedWindow) {
    const SharedObject& object = t.block->run.sharedLayout.nearest(u32(address));
    within(Space::shared, object.variable ? object.bytes : 0, s32(u32(address) - object.offset));
    if (object.variable) spot.name = object.variable->name, spot.isDynamic = object.variable->isDynamic;
  } else if (window == localWindow && localObjectOf(address) < t.objectCount) {
    const u32 object = u32(localObjectOf(address));
    within(Space::local, t.objects[object].bytes, s64(address - localAddress(object)));
  } else if (window == parameterWindow) {
    within(Space::constant, t.block->run.launch.kernel->parameterBytes, s64(address - baseOf(window)));
  } else if (const Buffer* buffer = arena().around(address)) {
    within(buffer->memory == Memory::constant ? Space::constant : Space::global, buffer->bytes, s64(address - buffer->address));
    spot.name = buffer->name, spot.allocation = buffer->id;
  }
  return spot;
}

constexpr u64 kLargestWrappedElement = 128;

// Elsewhere, such an index leads 2^32 elements past the place that was meant, and is still of that array.
inline Spot spotOf(const Lane& t, u64 address) {
  const Spot spot = spotNear(t, address);
  const bool mayHaveWrapped = windowOf(address) == localWindow ? localObjectOf(address) >= t.objects.size() : arena().contains(address);
  for (u64 element = 1; !spot.hasObject && mayHaveWrapped && element <= kLargestWrappedElement; element++) {
    Spot meant = spotNear(t, address - (element << 32));
    if (!meant.hasObject || meant.offset >= s64(meant.objectBytes)) continue;
    meant.address = address, meant.offset += s64(element << 32);
    return meant;
  }
  return spot;
}

// A GPU maps memory 2 MB at a time. Within that an overrun goes unnoticed, and the kernel goes on.
constexpr u64 kUnnoticedOverrun = 2 << 20;
// More than any block's shared memory.
constexpr s64 kUnnoticedOnChip = 256 << 10;

WW_COLD inline void refuse(Lane& t, u64 address, const Access& access, u32 bytes, Operation operation) {
  const Spot spot = spotOf(t, address);
  const Window window = windowOf(address);
  const Buffer* buffer = window == globalWindow ? arena().around(address) : nullptr;
  const bool isInside = spot.hasObject && spot.offset >= 0 && u64(spot.offset) + bytes <= spot.objectBytes;
  const char *kind = "out-of-bounds", *pointer = nullptr;
  Ending ending = Ending::finished;
  if (!spot.hasObject) {
    ending = Ending::illegalAddress;
    if (window == localWindow) pointer = localObjectOf(address) < t.objects.size() ? "returned" : nullptr;
    else if (!arena().contains(address)) pointer = address + kUnnoticedOverrun < 2 * kUnnoticedOverrun ? "null" : "host";
    if (pointer) kind = "wild-pointer";
  } else if (buffer && buffer->isFreed) kind = "freed";
  else if (address % bytes) kind = "misaligned", ending = Ending::misaligned;
  else if (isInside) kind = "read-only", ending = Ending::illegalAddress;
  else if (buffer && buffer->distanceTo(address) > kUnnoticedOverrun) ending = Ending::illegalAddress;
  else if (!buffer && std::abs(spot.offset) > s64(spot.objectBytes) + kUnnoticedOnChip) ending = Ending::illegalAddress;

  report(t.block->run, kind, whoIs(t), blame(t, access.site), u32(operation), [&](Json& json) {
    json.object("access", accessJson(t.block->run, spot, operation, bytes));
    if (pointer) json.text("pointer", pointer);
    return spot.allocation;
  });
  if (ending != Ending::finished) throw Abort{ending};
}

WW_INLINE Buffer*& recentBuffer(Worker& worker, u64 address) { return worker.recent[(address >> 16 ^ address >> 24) & 255]; }

WW_INLINE Buffer* bufferHolding(Worker& worker, u64 address, u32 bytes) {
  Buffer*& recent = recentBuffer(worker, address);
  if (WW_RARELY(!recent || !recent->holds(address, bytes))) {
    recent = arena().around(address);
    if (!recent || !recent->holds(address, bytes)) return nullptr;
  }
  return recent->isFreed ? nullptr : recent;
}

// `bytes` is a power of two, and `window` is the address's.
WW_INLINE Place find(Lane& t, Window window, u64 address, u32 bytes, Operation operation) {
  Block& block = *t.block;
  if (address & (bytes - 1)) return {};
  if (window == globalWindow) {
    Buffer* buffer = bufferHolding(block.worker, address, bytes);
    if (buffer && (operation == Operation::load || buffer->memory != Memory::constant))
      return {window, buffer->data + (address - buffer->address), nullptr, buffer, address - buffer->address};
  } else if (window == sharedWindow) {
    const u32 offset = u32(address);
    if (block.run.sharedLayout.holds(offset, bytes)) return {window, block.bytes + offset, &block.memory.shadows[offset], nullptr, offset};
  } else if (window == localWindow) {
    const u64 object = localObjectOf(address), inside = address - localAddress(u32(object));
    if (object < t.objectCount && inside < t.objects[object].bytes && inside + bytes <= t.objects[object].bytes) {
      const u64 offset = t.objects[object].offset + inside;
      return {window, t.local + offset, t.localShadows + offset, nullptr, offset};
    }
  } else if (window == parameterWindow && operation == Operation::load) {
    const u64 offset = address - baseOf(window), size = block.run.parameters.size();
    if (offset < size && offset + bytes <= size) return {window, &block.run.parameters[offset], nullptr, nullptr, offset};
  }
  return {};
}

WW_NOINLINE inline Place locate(Lane& t, u64 address, const Access& access, u32 bytes, Operation operation) {
  const Place place = find(t, windowOf(address), address, bytes, operation);
  if (!place.data) refuse(t, address, access, bytes, operation);
  return place;
}

inline bool Lane::isConstant(u64 address) {
  const Buffer* buffer = arena().around(address);
  return buffer && buffer->memory == Memory::constant;
}

}  // namespace warpwise::device
