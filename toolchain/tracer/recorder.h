// The one recorder of a process and its two files in $WARPWISE_TRACE_FOLDER. NAME.trace only grows, up to the
// timeline's limits. NAME.state holds running totals, and is replaced whole.
#pragma once
#include <atomic>
#include <chrono>
#include <mutex>

#include "allocations.h"
#include "failures.h"
#include "spin_lock.h"
#include "submissions.h"
#include "timeline.h"

namespace warpwise {

constexpr uint64_t kTraceVersion = 1;

template <typename Clock>
uint64_t nanosecondsOf() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Clock::now().time_since_epoch()).count();
}

inline uint64_t clockNs() { return nanosecondsOf<std::chrono::steady_clock>(); }

// Counts from 1, in the order in which threads first appear.
inline uint32_t threadNumber() {
  static std::atomic<uint32_t> threads{0};
  thread_local const uint32_t number = ++threads;
  return number;
}

class Recorder {
 public:
  // Guards the four members below.
  SpinLock lock;
  Timeline timeline;
  Allocations allocations;
  Submissions submissions;
  Failures failures;

  // Once set, no periodic save is to come.
  std::atomic<bool> isExiting{false};

  Recorder() {
    const uint64_t epochNs = nanosecondsOf<std::chrono::system_clock>();
    const std::string folder = environmentVariable("WARPWISE_TRACE_FOLDER");
    if (folder.empty()) return;
    // Processes on different machines of a cluster may share an id.
    path_ = folder + '/' + std::to_string(epochNs) + '-' + std::to_string(process_);
    file_ = createFile(path_ + ".trace");
    Record header("process");
    header.number("version", kTraceVersion).number("pid", process_);
    timeline.write(header.number("epochUs", epochNs / 1000).number("ageUs", processAgeUs()));
  }

  // False in a forked child too: its copy of the recorder must not write to the parent's files.
  bool isRecording() const { return file_ && processId() == process_; }

  uint64_t sinceOrigin(uint64_t clockNs) const { return clockNs > originNs_ ? clockNs - originNs_ : 0; }

  uint64_t now() const { return sinceOrigin(clockNs()); }

  void write(const Record& record) {
    Guard guard(lock);
    timeline.write(record);
  }

  // The caller must not hold `lock`.
  void save() {
    if (!isRecording()) return;
    std::lock_guard<std::mutex> saving(savingMutex_);
    std::string lines, state;
    {
      Guard guard(lock);
      timeline.takePending(lines, events_);
      timeline.describeState(state);
      allocations.describeState(state);
      submissions.describeState(state);
      failures.describeState(state);
    }
    for (const Event& event : events_) appendLine(lines, event);
    events_.clear();
    fwrite(lines.data(), 1, lines.size(), file_);
    fflush(file_);
    if (state == savedState_) return;
    FILE* draft = createFile(path_ + ".draft");
    if (!draft) return;
    fwrite(state.data(), 1, state.size(), draft);
    if (fclose(draft) == 0) replaceFile(path_ + ".draft", path_ + ".state");
    savedState_ = state;
  }

 private:
  const uint64_t originNs_ = clockNs();
  const uint32_t process_ = processId();
  std::string path_, savedState_;
  // Changes places with the timeline's list at each save.
  std::vector<Event> events_ = eventList();
  FILE* file_ = nullptr;
  std::mutex savingMutex_;
};

// Never destroyed: the destructors of the program's own globals may still call CUDA.
inline Recorder& recorder() {
  static Recorder* instance = new Recorder;
  return *instance;
}

}  // namespace warpwise
