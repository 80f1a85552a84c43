// Every copy and fill is one of a box of bytes, between pitched memories.
#pragma once
#include "checks/copies.h"
#include "streams.h"

namespace warpwise::host {

struct Box {
  u64 width, height = 1, depth = 1;

  u64 bytes() const { return width * height * depth; }
  bool isEmpty() const { return !width || !height || !depth; }
};

struct Pitched {
  u64 address, pitch = 0, slicePitch = 0;

  u64 rowOffset(u64 row, const Box& box) const { return row / box.height * slicePitch + row % box.height * pitch; }

  // From its first byte to its last; too much for any block where that overflows.
  u64 reach(const Box& box) const {
    const double roughly = double(box.depth - 1) * double(slicePitch) + double(box.height - 1) * double(pitch) + double(box.width);
    return roughly > 9e18 ? std::max<u64>(box.width, u64(1) << 63) : rowOffset(box.height * box.depth - 1, box) + box.width;
  }
};

inline Pitched linear(const void* pointer, u64 pitch = 0) { return {reinterpret_cast<u64>(pointer), pitch}; }

inline Pitched pitched(const cudaPitchedPtr& memory, cudaPos at = {}) {
  const u64 slice = memory.pitch * memory.ysize;
  return {reinterpret_cast<u64>(memory.ptr) + at.z * slice + at.y * memory.pitch + at.x, memory.pitch, slice};
}

inline void addUse(const JobPointer& job, const Place& place, const Pitched& memory, const Box& box, Operation operation) {
  if (!place.block) return;
  std::vector<Span> spans;
  for (u64 row = 0; row < box.height * box.depth; row++) {
    const u64 begin = place.offset + memory.rowOffset(row, box);
    if (!spans.empty() && spans.back().end == begin) spans.back().end += box.width;
    else spans.push_back({begin, begin + box.width, nullptr});
  }
  addUse(*place.block, {job, operation, std::move(spans)});
}

// A graph may outlive the memory that its nodes were given.
inline bool isStillThere(const JobPointer& job, const Place& place) {
  if (place.isPageable() || place.isLive()) return true;
  unseenFailure = cudaErrorIllegalAddress;
  reportRefusal({unseenFailure, problem("freed", place)}, job->action.name, job->action.stack);
  return false;
}

struct Copy {
  Pitched to, from;
  Box box;
  cudaMemcpyKind kind;

  void operator()(const JobPointer& job) const {
    const Place target(to.address), source(from.address);
    if (box.isEmpty() || !isStillThere(job, target) || !isStillThere(job, source)) return;
    for (u64 row = 0; row < box.height * box.depth; row++) {
      const u64 toOffset = to.rowOffset(row, box), fromOffset = from.rowOffset(row, box);
      memmove(target.bytes() + toOffset, source.bytes() + fromOffset, box.width);
      if (!target.block) continue;
      device::Allocation& written = *target.block->allocation;
      if (source.block) device::copyWritten(written, target.offset + toOffset, *source.block->allocation, source.offset + fromOffset, box.width);
      else device::markWritten(written, target.offset + toOffset, box.width);
    }
    addUse(job, source, from, box, Operation::read);
    addUse(job, target, to, box, Operation::write);
    journal.countCopy(directionOf(target, source), job->action.stack, box.bytes());
  }
};

inline void checkPitch(const Pitched& memory, const Box& box) {
  require(box.height * box.depth == 1 || box.width <= memory.pitch, cudaErrorInvalidPitchValue);
  require(box.depth == 1 || box.height * memory.pitch <= memory.slicePitch);
}

inline Action copyAction(const Copy& copy) {
  require(copy.kind >= cudaMemcpyHostToHost && copy.kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const StackId stack = journal.currentStack();
  if (!copy.box.isEmpty()) {
    for (const Pitched& side : {copy.to, copy.from}) checkPitch(side, copy.box), checkRange(Place(side.address), side.reach(copy.box));
    checkDirection(Place(copy.to.address), Place(copy.from.address), copy.kind, stack);
  }
  return {cudaGraphNodeTypeMemcpy, copy, currentCall, stack};
}

// The call waits, unless the copy stays on the device.
inline void copyNow(const Copy& copy) {
  Stream& stream = streamOf(nullptr);
  if (stream.capture) spoil(*stream.capture, cudaErrorStreamCaptureUnsupported);
  enqueue(stream, copyAction(copy));
  const auto isOnlyOnDevice = [](const Place& place) { return place.block && !place.block->hostCanReach(); };
  if (!isOnlyOnDevice(Place(copy.to.address)) || !isOnlyOnDevice(Place(copy.from.address))) waitFor(workOf(stream));
}

// The call waits for a copy into pageable memory, and has read one from there when it returns.
inline void copyLater(const Copy& copy, cudaStream_t handle) {
  Stream& stream = streamOf(handle);
  enqueue(stream, copyAction(copy));
  if (stream.capture || copy.box.isEmpty()) return;
  const Place to(copy.to.address), from(copy.from.address);
  if (to.isPageable() || (!isOnDevice(to) && !isOnDevice(from))) waitFor(workOf(stream));
  else if (from.isPageable()) awaitDone(Clock(workOf(stream)));
}

struct Fill {
  Pitched to;
  Box box;
  u32 value, valueBytes = 1;

  void operator()(const JobPointer& job) const {
    const Place target(to.address);
    if (box.isEmpty() || !isStillThere(job, target) || !target.block) return;
    for (u64 row = 0; row < box.height * box.depth; row++) {
      u8* bytes = target.bytes() + to.rowOffset(row, box);
      if (valueBytes == 1) memset(bytes, static_cast<int>(value), box.width);
      else for (u64 offset = 0; offset < box.width; offset += valueBytes) memcpy(bytes + offset, &value, valueBytes);
      device::markWritten(*target.block->allocation, target.offset + to.rowOffset(row, box), box.width);
    }
    addUse(job, target, to, box, Operation::write);
  }
};

inline Action fillAction(const Fill& fill) {
  if (!fill.box.isEmpty()) {
    const Place place(fill.to.address);
    require(fill.box.height * fill.box.depth == 1 || fill.box.width <= fill.to.pitch);
    checkRange(place, fill.to.reach(fill.box));
    if (!place.block) throw Refusal{cudaErrorInvalidValue, problem("not-allocated", place)};
  }
  return {cudaGraphNodeTypeMemset, fill, currentCall, journal.currentStack()};
}

// The call waits only where the host could see the difference.
inline void fillNow(const Fill& fill) {
  Stream& stream = streamOf(nullptr);
  enqueue(stream, fillAction(fill));
  const Place place(fill.to.address);
  if (place.block && place.block->hostCanReach()) waitFor(workOf(stream));
}

}  // namespace warpwise::host
