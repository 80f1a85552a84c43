// The accesses of a word that its one stamp cannot stand for: those of different bytes, and those that nothing orders.
// Few words have any, so they share a table of fixed size. A word that loses its place may hide a race, and invents none.
#pragma once
#include <algorithm>
#include <vector>

#include "stamp.h"

namespace warpwise::device {

// Either the reads or the writes of one word.
struct Crowd {
  // Lanes of one warp that did the same at the same time.
  struct Group {
    Stamp stamp;
    u32 lanes;
  };
  std::vector<Group> groups;
  u64 key = 0;
  u32 latest = 0;
  // Four bits for each Order: the bytes that such accesses may have touched.
  u16 bytesByOrder = 0;
  // Bytes whose writers all wrote one value, so that a read may follow any one of them.
  u8 repeated = 0;

  static constexpr u32 maskOf(Order order) { return 15u << u32(order) * 4; }
  static constexpr u32 inEveryOrder(u32 bytes) { return bytes * 0x1111; }

  void add(Stamp stamp) {
    latest = std::max(latest, stamp.time());
    bytesByOrder |= u16(stamp.bytes() << u32(stamp.order()) * 4);
    const u32 lane = 1u << stamp.thread() % 32;
    for (size_t back = 1; back <= std::min(groups.size(), kGroupsTried); back++)
      if (Group& group = groups[groups.size() - back]; group.stamp.byLane(0).bits == stamp.byLane(0).bits) return void(group.lanes |= lane);
    // The first and the last are the likeliest to have been left out of a synchronisation.
    if (groups.size() == kMostGroups) groups.erase(groups.begin() + kMostGroups / 4, groups.end() - kMostGroups / 4);
    groups.push_back({stamp, lane});
  }

  // `mask` is laid out as `bytesByOrder` is.
  void forget(u32 mask) {
    if (!(bytesByOrder & mask)) return;
    bytesByOrder &= u16(~mask);
    for (Group& group : groups) group.stamp.bits &= ~u64(mask >> u32(group.stamp.order()) * 4 & 15);
    groups.erase(std::remove_if(groups.begin(), groups.end(), [](const Group& group) { return !group.stamp.bytes(); }), groups.end());
  }

 private:
  static constexpr size_t kMostGroups = 64, kGroupsTried = 4;
};

// Neighbouring words have neighbouring places, and each owner (a buffer, or a block's shared memory) starts at another.
template <u64 words>
class Crowds {
 public:
  static u64 keyOf(u64 owner, u64 word, bool writes) { return (owner + 1) * 0x9e3779b97f4a7c16ull + word * 2 + writes; }

  Crowd* find(u64 key) const {
    Crowd* chunk = chunks_[key % kPlaces / kChunk].get();
    return chunk && chunk[key % kChunk].key == key ? &chunk[key % kChunk] : nullptr;
  }

  Crowd& start(u64 key) {
    auto& chunk = chunks_[key % kPlaces / kChunk];
    if (!chunk) chunk = std::make_unique<Crowd[]>(kChunk);
    Crowd& crowd = chunk[key % kChunk];
    crowd.groups.clear();
    crowd.key = key, crowd.latest = 0, crowd.bytesByOrder = 0, crowd.repeated = 0;
    return crowd;
  }

  void clear() {
    for (auto& chunk : chunks_) chunk.reset();
  }

 private:
  static constexpr u64 kPlaces = words * 2, kChunk = 128;
  std::unique_ptr<Crowd[]> chunks_[kPlaces / kChunk];
};

}  // namespace warpwise::device
