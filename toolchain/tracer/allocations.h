// Which blocks the program holds, and the most that it ever held.
#pragma once
#include <algorithm>
#include <map>
#include <unordered_map>

#include "timeline.h"

namespace warpwise {

enum class Memory { device, managed, pinned };

class Allocations {
 public:
  void add(uint64_t address, uint64_t bytes, Memory memory, StackId stack) {
    if (!address) return;
    remove(address);
    blocks_[address] = {bytes, memory, stack};
    if (memory == Memory::managed) {
      managed_.erase(managed_.lower_bound(address), managed_.lower_bound(address + bytes));
      managed_[address] = blocks_[address];
    }
    Total& total = byLine_[{stack, memory}];
    total.bytes += bytes;
    total.count++;
    Level& level = levelOf(memory);
    level.now += bytes;
    level.peak = std::max(level.peak, level.now);
  }

  void remove(uint64_t address) {
    const auto found = blocks_.find(address);
    if (found == blocks_.end()) return;
    const Block& block = found->second;
    Total& total = byLine_[{block.stack, block.memory}];
    total.bytes -= block.bytes;
    total.count--;
    levelOf(block.memory).now -= block.bytes;
    blocks_.erase(found);
  }

  void removeAll() {
    blocks_.clear();
    byLine_.clear();
    device_.now = pinned_.now = 0;
  }

  // A block is remembered until its addresses are used again, since news of its pages comes after it is freed.
  StackId managedOwnerOf(uint64_t address) const {
    auto next = managed_.upper_bound(address);
    if (next == managed_.begin()) return 0;
    const auto& [start, block] = *--next;
    return address - start < block.bytes ? block.stack : 0;
  }

  std::vector<Record> held() const {
    const char* names[] = {"device", "managed", "pinned"};
    std::vector<Record> records;
    for (const auto& [key, total] : byLine_) {
      if (total.count == 0) continue;
      records.emplace_back().number("stack", key.first).text("memory", names[static_cast<int>(key.second)]);
      records.back().number("bytes", total.bytes).number("count", total.count);
    }
    return records;
  }

  void describeState(std::string& state) const {
    state += Record("memory").number("peakDevice", device_.peak).number("peakPinned", pinned_.peak).list("held", held()).line();
  }

 private:
  struct Block {
    uint64_t bytes;
    Memory memory;
    StackId stack;
  };
  struct Total {
    uint64_t bytes = 0, count = 0;
  };
  struct Level {
    uint64_t now = 0, peak = 0;
  };

  Level& levelOf(Memory memory) { return memory == Memory::pinned ? pinned_ : device_; }

  std::unordered_map<uint64_t, Block> blocks_;
  std::map<uint64_t, Block> managed_;
  std::map<std::pair<StackId, Memory>, Total> byLine_;
  Level device_, pinned_;
};

}  // namespace warpwise
