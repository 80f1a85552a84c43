// The CUDA calls that failed, counted by line and error.
#pragma once
#include <map>

#include "timeline.h"

namespace warpwise {

class Failures {
 public:
  // Counts a failure that was seen before. False means that it is new, and worth describing.
  bool countRepeat(StackId stack, int code) {
    if (hasFault_) return true;
    const auto found = entries_.find({stack, code});
    if (found != entries_.end()) found->second.count++;
    return found != entries_.end() || (entries_.size() >= kMaxFailures && !isFault(code));
  }

  void add(StackId stack, int code, const Record& record) {
    if (!hasFault_) entries_.try_emplace({stack, code}, Entry{record, entries_.size(), 1});
    hasFault_ = hasFault_ || isSticky(code);
  }

  bool hasSeen(int code) const {
    for (const auto& [key, entry] : entries_)
      if (key.second == code) return true;
    return false;
  }

  void deviceWasReset() { hasFault_ = false; }

  // A kernel broke the context: every later call returns the same error, and says nothing new.
  static bool isFault(int code) {
    return code == 226 || code == 700 || code == 702 || code == 710 || (code >= 714 && code <= 719) || code == 721;
  }

  // The context is lost too when an MPS server or another device ends it, but no kernel is to blame.
  static bool isSticky(int code) { return isFault(code) || code == 810 || code == 911; }

  void describeState(std::string& state) const {
    for (const auto& [key, entry] : entries_)
      state += Record(entry.record).number("order", entry.order).number("count", entry.count).line();
  }

 private:
  static constexpr size_t kMaxFailures = 200;

  struct Entry {
    Record record;
    uint64_t order, count;
  };

  std::map<std::pair<StackId, int>, Entry> entries_;
  bool hasFault_ = false;
};

}  // namespace warpwise
