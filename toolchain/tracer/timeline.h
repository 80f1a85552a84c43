// Turns what happens into lines of the trace, within fixed limits on memory and disk.
#pragma once
#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>
#include <unordered_map>

#include "platform.h"
#include "record.h"

namespace warpwise {

constexpr uint64_t kMaxEvents = 250000;
constexpr size_t kMaxOperations = 50000;
constexpr size_t kMaxStacks = 10000;
constexpr size_t kMaxScriptStacks = 30000;
constexpr size_t kMaxRows = 1000;

using StackId = uint32_t;  // 0 is an unknown stack

enum class RowKind : uint64_t { host, ranges, stream };

// All that tells one operation from another. The first number is its kind.
using OperationKey = std::array<uint64_t, 12>;
enum OperationKind : uint64_t { kKernel, kCopy, kMemset, kCall, kRange };

struct Event {
  uint32_t operation, row;
  uint64_t startNs, durationNs;
};

// Empty, with room for a whole timeline, so that it is never copied while the lock is held.
inline std::vector<Event> eventList() {
  std::vector<Event> events;
  events.reserve(kMaxEvents);
  return events;
}

inline void appendLine(std::string& lines, const Event& event) {
  char line[96];
  char* end = line;
  for (const uint64_t value : {uint64_t{event.operation}, uint64_t{event.row}, event.startNs, event.durationNs}) {
    end = std::to_chars(end, end + 20, value).ptr;
    *end++ = ' ';
  }
  end[-1] = '\n';
  lines.append(line, end);
}

class Timeline {
 public:
  void write(const Record& record) { pendingLines_ += record.line(); }

  // Both arguments must be empty.
  void takePending(std::string& lines, std::vector<Event>& events) {
    lines.swap(pendingLines_);
    events.swap(pendingEvents_);
  }

  // `describe` is called only for an operation not seen before, and gives its record.
  template <typename Describe>
  void addEvent(const OperationKey& key, Describe describe, int row, uint64_t startNs, uint64_t endNs) {
    auto found = operations_.find(key);
    if (found == operations_.end()) {
      if (operations_.size() == kMaxOperations) return lose(1);
      found = operations_.emplace(key, Operation{operations_.size()}).first;
      write(describe().number("id", found->second.id));
    }
    const uint64_t durationNs = endNs > startNs ? endNs - startNs : 0;
    if (events_ == kMaxEvents || row < 0) return found->second.omit(durationNs);
    events_++;
    pendingEvents_.push_back({static_cast<uint32_t>(found->second.id), static_cast<uint32_t>(row), startNs, durationNs});
  }

  void lose(uint64_t events) { lost_ += events; }

  // -1 when there are too many rows.
  int row(RowKind kind, uint64_t threadOrStream, uint64_t device = 0) {
    const std::array<uint64_t, 3> key = {static_cast<uint64_t>(kind), threadOrStream, device};
    if (const auto found = rows_.find(key); found != rows_.end()) return found->second;
    if (rows_.size() == kMaxRows) return -1;
    const int id = static_cast<int>(rows_.size());
    const char* names[] = {"host", "ranges", "stream"};
    write(Record("row").number("id", id).text("kind", names[key[0]]).number("index", threadOrStream).number("device", device));
    return rows_[key] = id;
  }

  StackId stack(const std::vector<uintptr_t>& returnAddresses) {
    if (const auto found = stacks_.find(returnAddresses); found != stacks_.end()) return found->second;
    if (stacks_.size() == kMaxStacks) return 0;
    const StackId id = ++lastStack_;
    std::vector<Record> frames;
    for (const uintptr_t address : returnAddresses) frames.push_back(frame(address));
    write(Record("stack").number("id", id).list("frames", frames));
    return stacks_[returnAddresses] = id;
  }

  // A native stack, which is the first number of `key`, under the Python frames that `describe` gives.
  template <typename Describe>
  StackId scriptStack(const std::vector<uintptr_t>& key, Describe describe) {
    if (const auto found = scriptStacks_.find(key); found != scriptStacks_.end()) return found->second;
    if (scriptStacks_.size() == kMaxScriptStacks) return static_cast<StackId>(key[0]);
    write(Record("script-stack").number("id", ++lastStack_).number("native", key[0]).list("frames", describe()));
    return scriptStacks_[key] = lastStack_;
  }

  // A copy of `text` that lasts, at the same address for the same text.
  const std::string* intern(const char* text) {
    static const std::string none;
    if (!text) return &none;
    if (lastInterned_ && *lastInterned_ == text) return lastInterned_;
    if (const auto found = texts_.find(text); found != texts_.end()) return lastInterned_ = &found->first;
    if (texts_.size() == kMaxOperations) return &none;
    return lastInterned_ = &texts_.emplace(text, true).first->first;
  }

  void describeState(std::string& state) const {
    if (lost_) state += Record("lost").number("count", lost_).line();
    for (const auto& [key, operation] : operations_) {
      if (operation.count == 0) continue;
      Record record("omitted");
      record.number("operation", operation.id).number("count", operation.count).number("totalNs", operation.totalNs);
      state += record.number("minNs", operation.minNs).number("maxNs", operation.maxNs).line();
    }
  }

 private:
  // The figures are of the events that the timeline had no room for.
  struct Operation {
    uint64_t id, count = 0, totalNs = 0, minNs = UINT64_MAX, maxNs = 0;

    void omit(uint64_t durationNs) {
      count++;
      totalNs += durationNs;
      minNs = std::min(minNs, durationNs);
      maxNs = std::max(maxNs, durationNs);
    }
  };

  struct HashKey {
    template <typename Key>
    size_t operator()(const Key& key) const {
      uint64_t hash = 0;
      for (const uint64_t part : key) hash = hash * 31 + part;
      hash *= 0x9E3779B97F4A7C15ull;
      return static_cast<size_t>(hash ^ (hash >> 32));
    }
  };

  const Record& frame(uintptr_t returnAddress) {
    const auto [entry, isNew] = frames_.try_emplace(returnAddress);
    if (isNew) {
      const FrameInfo info = describeFrame(returnAddress);
      entry->second.text("module", info.module).number("address", info.address);
      if (info.line) entry->second.text("function", info.function).text("file", info.file).number("line", info.line);
    }
    return entry->second;
  }

  std::string pendingLines_;
  std::vector<Event> pendingEvents_ = eventList();
  uint64_t events_ = 0, lost_ = 0;
  std::unordered_map<OperationKey, Operation, HashKey> operations_;
  std::map<std::array<uint64_t, 3>, int> rows_;
  std::map<std::vector<uintptr_t>, StackId> stacks_;
  std::unordered_map<std::vector<uintptr_t>, StackId, HashKey> scriptStacks_;
  StackId lastStack_ = 0;
  std::map<uintptr_t, Record> frames_;
  std::map<std::string, bool, std::less<>> texts_;
  const std::string* lastInterned_ = nullptr;
};

}  // namespace warpwise
