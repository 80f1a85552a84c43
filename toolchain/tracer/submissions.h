// The work that the host has handed to the GPU, kept until CUPTI reports on it. That gives each kernel and copy its
// source line, and tells which kernels were under way at a fault.
#pragma once
#include <cstdlib>
#include <set>

#include "timeline.h"

namespace warpwise {

class Submissions {
 public:
  // Whether CUPTI can still tell, after a fault, which kernels had finished.
  bool areReportsFaultProof = false;

  // `kernel` is null for all but a kernel launch.
  void add(uint32_t correlation, StackId stack, const std::string* kernel) {
    ring_[correlation % kSize] = {correlation, stack, kernel, 0, false};
    newest_ = std::max(newest_, correlation);
  }

  // Takes note of what CUPTI says of a submission, and gives its stack.
  StackId report(uint32_t correlation, uint32_t stream, bool isFinished) {
    Submission& submission = ring_[correlation % kSize];
    if (submission.correlation != correlation) return 0;
    submission.stream = stream;
    submission.isFinished = isFinished;
    return submission.stack;
  }

  void launched(uint32_t correlation) { unawaited_ = correlation; }

  // The host waited for the GPU; if for all of it, no earlier kernel can be at fault.
  void awaited(bool isWholeDevice) {
    unawaited_ = 0;
    if (isWholeDevice) provenUpTo_ = newest_;
  }

  bool isLastLaunchRunning() const { return unawaited_ && !ring_[unawaited_ % kSize].isFinished; }

  std::vector<Record> unfinishedKernels() const {
    std::vector<Record> records;
    std::set<std::pair<StackId, const std::string*>> seen;
    for (uint32_t id = std::max(provenUpTo_, newest_ - std::min(newest_, kSize)) + 1; id <= newest_; id++) {
      const Submission& submission = ring_[id % kSize];
      if (submission.correlation != id || !submission.kernel || submission.isFinished) continue;
      if (seen.size() < kMaxSuspects && seen.emplace(submission.stack, submission.kernel).second)
        records.push_back(describe(Record(), submission).number("stream", submission.stream));
    }
    return records;
  }

  void describeState(std::string& state) const {
    const Submission& last = ring_[unawaited_ % kSize];
    if (unawaited_ && last.correlation == unawaited_ && last.kernel)
      state += describe(Record("unawaited"), last).flag("isFinished", last.isFinished).line();
  }

 private:
  // Far more than can pile up between two flushes.
  static constexpr uint32_t kSize = 1 << 20;
  static constexpr size_t kMaxSuspects = 16;

  struct Submission {
    uint32_t correlation;
    StackId stack;
    const std::string* kernel;
    uint32_t stream;
    bool isFinished;
  };

  static Record describe(Record record, const Submission& submission) {
    return record.text("kernel", demangle(submission.kernel->c_str())).number("stack", submission.stack);
  }

  // calloc leaves the pages untouched until they are used.
  Submission* ring_ = static_cast<Submission*>(calloc(kSize, sizeof(Submission)));
  uint32_t newest_ = 0, provenUpTo_ = 0, unawaited_ = 0;
};

}  // namespace warpwise
