// Which work is bound to come before which. The emulator does each job at once, but judges by what CUDA promises.
#pragma once
#include "call.h"

namespace warpwise::host {

struct Job;

// For each lane, the serial of the last job that is known to have finished.
class Clock {
 public:
  bool covers(u64 lane, u64 serial) const {
    const auto found = serials_.find(lane);
    return serial <= everything_ || (found != serials_.end() && serial <= found->second);
  }

  bool covers(const Job& job) const;

  void advance(u64 lane, u64 serial) { serials_[lane] = std::max(serials_[lane], serial); }

  void join(const Clock& other) {
    for (const auto& [lane, serial] : other.serials_) advance(lane, serial);
    if (other.everything_ > everything_) everything_ = other.everything_, forget(upTo(everything_));
  }

  // Keeps a clock as small as the number of lanes that are busy.
  void forget(const Clock& known) {
    for (auto each = serials_.begin(); each != serials_.end();)
      each = known.covers(each->first, each->second) ? serials_.erase(each) : std::next(each);
  }

  static Clock upTo(u64 serial) {
    Clock clock;
    clock.everything_ = serial;
    return clock;
  }

 private:
  std::map<u64, u64> serials_;
  u64 everything_ = 0;
};

// Jobs that run one after another: a stream, or a branch of a graph.
struct Lane {
  u64 id = nextSerial();
  Clock clock;
};

using JobPointer = std::shared_ptr<Job>;

// Work that a call has described. A graph keeps it, to do it many times.
struct Action {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void(const JobPointer&)> perform = [](const JobPointer&) {};
  // The kernel's name, or the call's.
  std::string name = currentCall;
  StackId stack = 0;
  // It may wait for the host, or for later work.
  bool mayStall = false;
};

struct Job {
  Action action;
  u64 lane = 0, serial = 0;
  Clock after;
  bool isStarted = false, hasStalled = false, isDone = false;
};

inline bool Clock::covers(const Job& job) const { return covers(job.lane, job.serial); }

// What the host has waited for. All its threads share this, since we cannot see how they wait for one another.
inline Clock& hostClock = forever<Clock>();

}  // namespace warpwise::host
