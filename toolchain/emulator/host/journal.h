// What the run has found and counted so far, and the files in which Warpwise reads it (run/records.ts).
#pragma once
#include <algorithm>
#include <chrono>
#include <map>

#include "../../tracer/record.h"
#include "../device/device.h"
#include "system.h"

namespace warpwise::host {

// A program may call CUDA from its last destructor, so nothing of ours is ever destroyed.
template <class T>
T& forever() {
  return *new T();
}

using Time = std::chrono::steady_clock;
using StackId = u64;

inline Record siteOf(StackId stack) { return Record().number("stack", stack); }

inline Record siteOf(const Site& site) {
  return Record().text("file", site.file).number("line", site.line).flag("isLibrary", site.isLibrary);
}

inline std::array<uint64_t, 3> extentsOf(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

class Journal {
 public:
  struct KernelCounts {
    Record first;
    u64 launches = 0, blocks = 0, threads = 0;
    // Each distinct AccessCount, and how many launches gave it.
    std::map<std::string, u64> accesses;
  };

  u64 peakBytes = 0;
  // The kernel that a request to stop broke into.
  std::string interrupted;

  // A forked child must not repeat its parent's records, so they belong to the first process that adds to them.
  bool isOwn() const { return process_ == processId(); }

  StackId stackOf(const std::vector<uintptr_t>& returnAddresses) {
    const auto [known, isNew] = stackIds_.emplace(returnAddresses, stacks_.size());
    if (isNew) stacks_.push_back(describe(returnAddresses));
    return known->second;
  }

  StackId currentStack() { return stackOf(captureBacktrace().returnAddresses); }

  // Findings with one key are one, and only counted.
  void report(const std::string& key, const Record& finding, u64 count = 1) {
    const auto [known, isNew] = findingIndices_.emplace(key, findings_.size());
    if (isNew) findings_.push_back({finding, 0});
    findings_[known->second].second += count;
    isUrgent_ |= isNew;
  }

  // A fault of the host's, once for each kind and call stack.
  void report(const char* kind, StackId stack, Record details = {}, u64 count = 1) {
    report(kind + std::to_string(stack), details.text("kind", kind).field("site", siteOf(stack).json()), count);
  }

  KernelCounts& kernel(const std::string& name) {
    const auto [known, isNew] = kernelIndices_.emplace(name, kernels_.size());
    if (isNew) kernels_.emplace_back();
    isUrgent_ |= isNew;
    return kernels_[known->second];
  }

  void countCopy(const char* direction, StackId stack, u64 bytes) {
    auto& [count, total] = copies_[{stack, direction}];
    count++;
    total += bytes;
  }

  // Saving is what lets a crash or a kill keep what was found, and too slow to do after every call.
  void saveIfDue() {
    if (isUrgent_ || Time::now() - savedAt_ > std::chrono::milliseconds(250)) save(false);
  }

  void save(bool isComplete) {
    if (!process_) process_ = processId();
    if (isOwn()) write("state", state().flag("isComplete", isComplete));
    isUrgent_ = false;
    savedAt_ = Time::now();
  }

  // What the program is busy with, or waits for. False where Warpwise is no longer there to read it.
  bool announce(const Record& activity) { return write("now", activity); }

 private:
  static Record describe(const std::vector<uintptr_t>& returnAddresses) {
    static const std::string& own = *new std::string(describeFrame(reinterpret_cast<uintptr_t>(&describe) + 1).module);
    std::vector<Record> frames;
    for (const uintptr_t address : returnAddresses) {
      const FrameInfo frame = describeFrame(address);
      if (frame.module.empty() || frame.module == own) continue;
      frames.push_back(Record().text("module", frame.module).number("address", frame.address));
      if (frame.line) frames.back().text("function", frame.function).text("file", frame.file).number("line", frame.line);
    }
    return Record().list("frames", frames);
  }

  Record state() const {
    std::vector<Record> findings, kernels, copies;
    for (const auto& [finding, count] : findings_) findings.push_back(Record(finding).number("count", count));
    for (const KernelCounts& kernel : kernels_) {
      std::vector<Record> accesses;
      for (const auto& [json, launches] : kernel.accesses) accesses.push_back(Record().field("each", json).number("launches", launches));
      kernels.push_back(kernel.first);
      kernels.back().number("launches", kernel.launches).number("blocks", kernel.blocks).number("threads", kernel.threads);
      kernels.back().list("accesses", accesses);
    }
    for (const auto& [copy, sums] : copies_) {
      copies.push_back(Record().field("site", siteOf(copy.first).json()).text("direction", copy.second));
      copies.back().number("count", sums.first).number("bytes", sums.second);
    }
    Record state;
    state.list("stacks", stacks_).list("findings", findings).list("kernels", kernels).list("copies", copies);
    if (!interrupted.empty()) state.field("interrupted", interrupted);
    return state.number("peakBytes", peakBytes);
  }

  static bool write(const char* suffix, const Record& content) {
    const std::string folder = environmentVariable("WARPWISE_EMULATOR_FOLDER");
    const std::string path = folder + '/' + std::to_string(processId()) + '.' + suffix;
    FILE* file = folder.empty() ? nullptr : createFile(path + ".new");
    if (!file) return false;
    const bool isWritten = fputs(content.line().c_str(), file) >= 0;
    if (fclose(file) == 0 && isWritten) replaceFile(path + ".new", path);
    return true;
  }

  uint32_t process_ = 0;
  bool isUrgent_ = true;
  Time::time_point savedAt_;
  std::map<std::vector<uintptr_t>, StackId> stackIds_;
  std::vector<Record> stacks_;
  std::map<std::string, size_t> findingIndices_, kernelIndices_;
  std::vector<std::pair<Record, u64>> findings_;
  std::vector<KernelCounts> kernels_;
  std::map<std::pair<StackId, std::string>, std::pair<u64, u64>> copies_;
};

inline Journal& journal = forever<Journal>();

}  // namespace warpwise::host
