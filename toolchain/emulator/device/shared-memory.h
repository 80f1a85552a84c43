// A block's shared memory. Its variables lie far apart, so that an index which leaves one is seen.
#pragma once
#include "arena.h"
#include "thread.h"

namespace warpwise::device {

struct SharedObject {
  u32 offset, bytes;
  // Null for the scratch space of cooperative groups.
  const Variable* variable;
};

// The same for every block of a launch.
class SharedLayout {
 public:
  SharedLayout(const Launch& launch, std::vector<u64>& addresses) {
    add({kReservedSharedOffset, kReservedSharedBytes, nullptr}, 0);
    u32 dynamicOffset = 0;
    for (u32 i = 0; i < launch.kernel->sharedVariableCount; i++) {
      const u32 index = launch.kernel->sharedVariables[i];
      const Variable& variable = launch.code->variables[index];
      // Every `extern __shared__` array is the same memory.
      if (variable.isDynamic && dynamicOffset) {
        addresses[index] = dynamicOffset;
        continue;
      }
      const u32 offset = extent() + kMargin;
      add({offset, variable.isDynamic ? launch.dynamicSharedBytes : u32(variable.bytes), &variable}, kMargin);
      addresses[index] = offset;
      if (variable.isDynamic) dynamicOffset = offset;
    }
  }

  u32 extent() const { return extent_; }
  bool holds(u32 offset, u32 bytes) const { return offset < extent_ && offset + bytes <= ends_[offset / kGranule]; }
  const std::vector<SharedObject>& objects() const { return objects_; }
  const SharedObject& nearest(u32 offset) const {
    if (offset < extent()) return objects_[nearest_[offset / kGranule]];
    return s32(offset) < 0 && objects_.size() > 1 ? objects_[1] : objects_.back();
  }

 private:
  static constexpr u32 kGranule = 1024, kMargin = 16 * kGranule;

  void add(SharedObject object, u32 margin) {
    const u32 end = object.offset + object.bytes;
    extent_ = u32(roundUp(end + margin, kGranule));
    nearest_.resize(extent_ / kGranule, u32(objects_.size()));
    ends_.resize(object.offset / kGranule, 0);
    ends_.resize(extent_ / kGranule, end);
    objects_.push_back(object);
  }

  std::vector<SharedObject> objects_;
  // For each granule: the nearest object, and its end if it has begun there.
  std::vector<u32> nearest_, ends_;
  u32 extent_ = 0;
};

struct SharedMemory {
  struct Word {
    StampCell read, write;
  };
  Zeroed<u8> bytes, shadows;
  // Stamps and times of earlier blocks stay: they are older than anything in this one.
  Zeroed<Word> words;
  Zeroed<u32> settledAt;

  explicit SharedMemory(u32 extent)
      : bytes(zeroed<u8>(extent)), shadows(zeroed<u8>(extent)), words(zeroed<Word>(extent / 4)), settledAt(zeroed<u32>(extent / 4)) {}

  void clear(const SharedLayout& layout) {
    for (const SharedObject& object : layout.objects()) {
      std::memset(&bytes[object.offset], 0, object.bytes);
      std::memset(&shadows[object.offset], object.variable ? kNeverWritten : 0, object.bytes);
    }
  }
};

}  // namespace warpwise::device
