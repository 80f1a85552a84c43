// A launch starts on all cores. If anything happens that could depend on the order of its blocks (a fault, a global
// atomic, printf), its writes are undone and it runs again on one. So the cores never change a result or a finding.
#pragma once
#include <chrono>
#include <future>
#include <optional>
#include <thread>

#include "grid.h"

namespace warpwise::device {

// Below these, more cores cost more than they save.
constexpr u64 kThreadsWorthSharing = 1024;
constexpr std::chrono::microseconds kTimeWorthSharing{500};
constexpr std::chrono::milliseconds kProgressInterval{200};

class Attempt {
 public:
  Attempt(const Launch& launch, u32 cores, bool isCounted) : run_(launch, cores > 1, isCounted), cores_(cores) {}

  // Nothing, where it must run again on one core.
  std::optional<Outcome> finish() {
    Worker& own = addWorker();
    own.checkIn = [this] { lead(); };
    work(own);
    for (const std::future<void>& helper : helpers_)
      while (helper.wait_for(kProgressInterval) == std::future_status::timeout) tellProgress();
    if (needsOrder_ && !isStopped_) {
      for (const Worker& worker : workers_) worker.pages.undo();
      return std::nullopt;
    }
    std::vector<Pages::Used> pages;
    for (const Worker& worker : workers_) pages.insert(pages.end(), worker.pages.used().begin(), worker.pages.used().end());
    addTouches(std::move(pages), run_.launch.code->sites, run_.outcome.touches);
    addCounts(run_, workers_);
    addFindings(run_);
    for (const Worker& worker : workers_)
      if (!run_.launch.code->sites[worker.site].isLibrary) run_.outcome.stoppedAt = &run_.launch.code->sites[worker.site];
    workers_.clear();
    for (Buffer* buffer : run_.freedOnDevice) arena().release(*buffer);
    if (run_.gridWorkspace) arena().release(*run_.gridWorkspace);
    if (isStopped_) run_.outcome.ending = Ending::stopped;
    run_.outcome.blocksDone = run_.blocksDone;
    return std::move(run_.outcome);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Worker& addWorker() {
    const u32 times = (~0u - 1) / cores_, first = u32(workers_.size()) * times;
    return workers_.emplace_back(run_, first, first + times - 1);
  }

  void work(Worker& worker) {
    try {
      return GridScheduler(worker).run();
    } catch (const NeedsOrder&) {
      needsOrder_ = true;
    } catch (const Abort& abort) {
      if (!run_.isParallel) run_.outcome.ending = abort.ending;
    } catch (const std::bad_alloc&) {
      if (run_.isParallel) needsOrder_ = true;
      else run_.outcome.ending = Ending::outOfMemory;
    }
    run_.isCancelled = true;
  }

  void follow() const {
    if (run_.isCancelled) throw Abort{Ending::stopped};
  }

  void tellProgress() {
    lastProgress_ = Clock::now();
    if (run_.launch.onProgress && !run_.launch.onProgress(run_.blocksDone)) run_.isCancelled = isStopped_ = true;
  }

  void lead() {
    const Clock::time_point now = Clock::now();
    while (workers_.size() < cores_ && now - started_ > kTimeWorthSharing) {
      Worker& helper = addWorker();
      helper.checkIn = [this] { follow(); };
      helpers_.push_back(std::async(std::launch::async, [this, &helper] { work(helper); }));
    }
    if (now - lastProgress_ > kProgressInterval) tellProgress();
    follow();
  }

  Run run_;
  const u32 cores_;
  std::deque<Worker> workers_;
  std::vector<std::future<void>> helpers_;
  std::atomic<bool> needsOrder_{false};
  bool isStopped_ = false;
  const Clock::time_point started_ = Clock::now();
  Clock::time_point lastProgress_ = started_;
};

Outcome run(const Launch& launch) {
  static const u32 machineCores = std::max(std::thread::hardware_concurrency(), 1u);
  KernelHistory& history = launch.module->histories[u32(launch.kernel - launch.code->kernels)];
  const bool isCounted = isLaunchCounted(++history.launches);
  const u64 blocks = launch.grid.count();
  const u32 cores = u32(std::min<u64>(launch.cores ? launch.cores : machineCores, blocks));
  if (cores > 1 && !history.needsOrder && !launch.isCooperative && blocks * launch.block.count() >= kThreadsWorthSharing) {
    if (auto outcome = Attempt(launch, cores, isCounted).finish()) return std::move(*outcome);
    history.needsOrder = true;
  }
  return std::move(*Attempt(launch, 1, isCounted).finish());
}

}  // namespace warpwise::device
