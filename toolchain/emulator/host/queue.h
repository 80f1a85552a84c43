// Does jobs as they come, and tells the host of them only when it waits.
#pragma once
#include <condition_variable>
#include <list>
#include <thread>

#include "checks/stream_races.h"
#include "checks/unfinished_work.h"

namespace warpwise::host {

// Nearly always empty between calls: only a job that has stalled, and those behind it, stay here.
inline std::list<JobPointer>& undoneJobs = forever<std::list<JobPointer>>();
inline std::condition_variable_any& jobChanged = forever<std::condition_variable_any>();
inline int waitingThreads = 0;
// A kernel's failure, until the host next waits.
inline cudaError_t unseenFailure = cudaSuccess;

struct Printed {
  JobPointer job;
  std::string output, errors;
};

// A GPU's printf reaches the console when the host waits, and so after what the host printed meanwhile.
inline std::deque<Printed>& heldOutput = forever<std::deque<Printed>>();

inline void printHeld(const Clock& finished) {
  std::deque<Printed> later;
  for (Printed& printed : heldOutput) {
    if (!finished.covers(*printed.job)) {
      later.push_back(std::move(printed));
      continue;
    }
    fwrite(printed.output.data(), 1, printed.output.size(), stdout);
    fflush(stdout);
    fwrite(printed.errors.data(), 1, printed.errors.size(), stderr);
  }
  heldOutput.swap(later);
}

inline void addUse(Block& block, Use use) {
  // So that a stream which is never waited for costs no more with each job.
  constexpr size_t kMostUsesOfLane = 64;
  if (block.allocation->isFreed || use.spans.empty()) return;
  checkStreamRaces(block, use);
  std::deque<Use>& uses = block.uses[use.job->lane];
  const auto same = std::find_if(uses.begin(), uses.end(), [&](const Use& each) { return each.operation == use.operation && each.spans == use.spans; });
  if (same != uses.end() || uses.size() == kMostUsesOfLane) uses.erase(same != uses.end() ? same : uses.begin());
  uses.push_back(std::move(use));
  blocksInUse.insert(block.allocation->id);
  if (canBeGuarded(block)) guardedBlocks.insert(block.allocation->id);
}

// The host now knows that these jobs have finished.
inline void learn(const Clock& finished) {
  hostClock.join(finished);
  for (auto id = blocksInUse.begin(); id != blocksInUse.end();) {
    auto& lanes = blocks[*id].uses;
    for (auto lane = lanes.begin(); lane != lanes.end();) {
      while (!lane->second.empty() && hostClock.covers(*lane->second.front().job)) lane->second.pop_front();
      lane = lane->second.empty() ? lanes.erase(lane) : std::next(lane);
    }
    id = lanes.empty() ? blocksInUse.erase(id) : std::next(id);
  }
  renewGuards();
  if (!heldOutput.empty()) printHeld(hostClock);
}

inline void perform(const JobPointer& job) {
  if (unseenFailure == cudaSuccess) {
    LiftedGuards lifted;
    job->action.perform(job);
  }
  // Its uses keep the job, which need not keep the kernel's arguments.
  job->action.perform = nullptr;
  job->isDone = true;
  undoneJobs.remove(job);
  lastActivity = Time::now();
  jobChanged.notify_all();
}

inline JobPointer nextReadyJob() {
  for (const JobPointer& job : undoneJobs) {
    const auto holdsItUp = [&](const JobPointer& other) { return job->after.covers(*other); };
    if (!job->isStarted && std::none_of(undoneJobs.begin(), undoneJobs.end(), holdsItUp)) return job;
  }
  return nullptr;
}

// A job that may stall gets a thread of its own, so that the host can go on and give it what it waits for.
inline void performReadyJobs() {
  while (const JobPointer job = nextReadyJob()) {
    job->isStarted = true;
    if (!job->action.mayStall) {
      perform(job);
      continue;
    }
    std::thread([job] {
      Hold hold;
      perform(job);
      if (job->hasStalled) performReadyJobs();
    }).detach();
    // A callback cannot tell us that it waits, so one that is slow is taken to.
    const auto hasPaused = [&] { return job->isDone || job->hasStalled; };
    if (job->action.type == cudaGraphNodeTypeHost) job->hasStalled = !jobChanged.wait_for(runtimeLock, std::chrono::milliseconds(100), hasPaused);
    else jobChanged.wait(runtimeLock, hasPaused);
  }
}

constexpr std::chrono::seconds kTimeToHang{2};

// For a kernel in which every thread waits for memory to change. False once nothing is left that could change it.
inline bool stall(Job& job) {
  job.hasStalled = true;
  jobChanged.notify_all();
  jobChanged.wait_for(runtimeLock, std::chrono::milliseconds(1));
  return waitingThreads == 0 || Time::now() - lastActivity < kTimeToHang;
}

inline void submit(Lane& lane, const Action& action) {
  lane.clock.forget(hostClock);
  const JobPointer job = std::make_shared<Job>(Job{action, lane.id, nextSerial(), lane.clock});
  lane.clock.advance(lane.id, job->serial);
  undoneJobs.push_back(job);
}

inline bool isDone(const Clock& work) {
  return std::none_of(undoneJobs.begin(), undoneJobs.end(), [&](const JobPointer& job) { return work.covers(*job); });
}

inline void awaitDone(const Clock& work) {
  waitingThreads++;
  lastActivity = Time::now();
  jobChanged.wait(runtimeLock, [&] { return isDone(work); });
  waitingThreads--;
}

// A copy, since a stream's clock may move on while we wait.
inline void waitFor(const Clock work) {
  awaitDone(work);
  learn(work);
  stickyError = unseenFailure;
  if (stickyError != cudaSuccess) printHeld(Clock::upTo(nextSerial()));
  requireSoundDevice();
}

inline void waitForAll() { waitFor(Clock::upTo(nextSerial())); }

inline void query(const Clock& work) {
  if (!isDone(work)) throw Refusal{cudaErrorNotReady, {}, nullptr};
  waitFor(work);
}

// The function may tell the host in ways that we cannot see, so the host counts as having waited for what came before.
inline Action hostAction(std::function<void()> function) {
  const auto run = [function](const JobPointer& job) {
    learn(job->after);
    holdsLock = false;
    runtimeLock.unlock();
    function();
    runtimeLock.lock();
    holdsLock = true;
  };
  return {cudaGraphNodeTypeHost, run, currentCall, 0, true};
}

}  // namespace warpwise::host
