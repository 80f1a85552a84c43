// The library that Warpwise injects into a run. The CUDA driver loads it through CUDA_INJECTION64_PATH, and NVTX
// through NVTX_INJECTION64_PATH. This file decides when records are saved; it is the only one to compile.
#include <thread>

#include "platform.h"
#include "activities.h"
#include "calls.h"
#include "ranges.h"

namespace warpwise {
namespace {

using namespace std::chrono_literals;

// A signal handler can take no lock, so it leaves the last save to the saving thread.
enum class Ending { none, claimed, requested, saved };
std::atomic<Ending> ending{Ending::none};
uintptr_t crashAddresses[kMaxFrames];
size_t crashAddressCount = 0;

std::atomic<bool> isCuptiOn{false};

void flushCupti(uint32_t flags) {
  static auto* mutex = new std::mutex;
  std::lock_guard<std::mutex> lock(*mutex);
  if (isCuptiOn) cuptiActivityFlushAll(flags);
  // After the last flush, the driver may be torn down at any moment.
  if (flags == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) isCuptiOn = false;
}

template <typename Condition>
void waitFor(std::chrono::milliseconds patience, Condition isDone) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!isDone() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

void saveAtAbruptEnd() {
  if (crashAddressCount > 0) {
    Guard guard(recorder().lock);
    Timeline& timeline = recorder().timeline;
    timeline.write(Record("crash").number("stack", timeline.stack({crashAddresses, crashAddresses + crashAddressCount})));
  }
  nvtx::closeAll();
  // Twice, because CUPTI may be stuck on a lock that the crashed thread holds.
  recorder().save();
  flushCupti(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  recorder().write(Record("end"));
  recorder().save();
  ending = Ending::saved;
}

void saveUntilTheEnd() {
  constexpr int kTicksBetweenSaves = 10;
  for (int tick = 1; ending != Ending::requested; tick++) {
    std::this_thread::sleep_for(20ms);
    if (tick % kTicksBetweenSaves != 0 || recorder().isExiting) continue;
    flushCupti(0);
    recorder().save();
  }
  saveAtAbruptEnd();
  endAsAsked();
}

void requestLastSave(const uintptr_t* returnAddresses, size_t count) {
  Ending expected = Ending::none;
  if (!ending.compare_exchange_strong(expected, Ending::claimed)) return;
  crashAddressCount = std::copy_n(returnAddresses, count, crashAddresses) - crashAddresses;
  ending = Ending::requested;
}

void saveBeforeCrash(const uintptr_t* returnAddresses, size_t count) {
  if (!recorder().isRecording()) return;
  requestLastSave(returnAddresses, count);
  waitFor(1000ms, [] { return ending == Ending::saved; });
}

// Does not wait: the thread that the signal broke into may hold a lock that the save needs.
void saveBeforeStop() {
  if (recorder().isRecording() && ending != Ending::saved) requestLastSave(crashAddresses, 0);
  else endAsAsked();
}

void saveAtExit() {
  Recorder& to = recorder();
  if (!to.isRecording() || to.isExiting.exchange(true)) return;
  to.write(Record("exit").number("ns", to.now()));
  nvtx::closeAll();
  // A kernel that nobody waited for gets a moment to finish and be timed. Synchronising would hang on an endless one.
  waitFor(100ms, [&] {
    flushCupti(0);
    Guard guard(to.lock);
    return !to.submissions.isLastLaunchRunning();
  });
  flushCupti(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  to.write(Record("end"));
  to.save();
}

bool startRecording() {
  static const bool hasStarted = [] {
    if (!recorder().isRecording()) return false;
    recorder().save();
    onCrash(saveBeforeCrash);
    onRequestToStop(saveBeforeStop);
    std::thread(saveUntilTheEnd).detach();
    return true;
  }();
  return hasStarted && recorder().isRecording();
}

void startCupti() {
  Recorder& to = recorder();
  currentCall.startNs = to.now();
  currentCall.isStartingCuda = true;
  to.write(Record("cuda-start").number("ns", currentCall.startNs));
  CUptiResult result = watchCalls();
  if (result == CUPTI_SUCCESS) result = watchActivities();
  isCuptiOn = result == CUPTI_SUCCESS;
  if (!isCuptiOn) {
    const char* reason = nullptr;
    cuptiGetResultString(result, &reason);
    to.write(Record("refused").text("detail", reason ? reason : std::to_string(result)));
  }
  to.save();
}

}  // namespace
}  // namespace warpwise

// Exit handlers run in reverse, so each entry point registers ours anew: it must run before CUPTI's and the driver's.

WARPWISE_EXPORT int InitializeInjection() {
  using namespace warpwise;
  static std::atomic<bool> hasRun{false};
  if (hasRun.exchange(true) || !startRecording()) return 1;
  startCupti();
  onExit(saveAtExit);
  return 1;
}

WARPWISE_EXPORT int InitializeInjectionNvtx2(warpwise::nvtx::ExportTableGetter getExportTable) {
  using namespace warpwise;
  if (!startRecording()) return 0;
  onExit(saveAtExit);
  return nvtx::attach(getExportTable);
}
