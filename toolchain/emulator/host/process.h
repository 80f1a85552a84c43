// The start and the end of the program: handlers for faults and for a request to stop, and the checks at its exit.
#pragma once
#include "checks/host_access.h"
#include "checks/leaks.h"
#include "launch.h"

namespace warpwise::host {

// One of the device's own threads would wait for ever, since its launch holds the lock.
constexpr std::chrono::milliseconds kPatienceAfterFault{1000};

inline bool hasCrashed = false;

inline void reportCrash(StackId stack) {
  if (std::exchange(hasCrashed, true)) return;
  if (isInKernel || !holdsLock) journal.report("emulator-failed", stack, Record().text("detail", "crash"));
  else journal.report("host-crash", stack);
}

inline bool takeMemoryFault(uint64_t address) {
  static thread_local uint64_t retried = 0;
  const Hold hold(kPatienceAfterFault);
  // Another thread's kernel has lifted the guards since, so only a true fault comes again.
  if (!holdsLock && std::exchange(retried, address) != address) return true;
  const Place place(address);
  if (place.block && takeGuardedAccess(place)) return true;
  abortIfStuck();
  if (!hasCrashed && !isInKernel && reportHostAccess(place)) hasCrashed = true;
  reportCrash(journal.currentStack());
  journal.save(true);
  return false;
}

inline void takeCrash(const uintptr_t* returnAddresses, size_t count) {
  const Hold hold(kPatienceAfterFault);
  abortIfStuck();
  reportCrash(journal.stackOf({returnAddresses, returnAddresses + count}));
  journal.save(true);
}

// A kernel is let to stop by itself, so that what it has found is kept.
inline void takeRequestToStop() {
  isAskedToStop = true;
  if (runningKernels == 0) endAsAsked();
}

inline bool hasStarted = false;

inline void startOnce() {
  if (hasStarted) return;
  hasStarted = true;
  onCrash(takeCrash);
  onMemoryFault(takeMemoryFault);
  onRequestToStop(takeRequestToStop);
  journal.save(false);
}

// The library is unloaded after the program's own destructors have run, which may still free memory.
inline const struct AtExit {
  ~AtExit() {
    if (!journal.isOwn()) return;
#ifndef _WIN32  // There, every other thread has been ended by now, perhaps with the lock in its hands.
    Hold hold;
    // Long enough for a kernel that still waits to count as hung. A callback may never return, and does not hold up the exit.
    waitingThreads++;
    jobChanged.wait_for(runtimeLock, 2 * kTimeToHang, [] { return undoneJobs.empty(); });
#endif
    for (const Printed& printed : heldOutput)
      if (!printed.output.empty())
        journal.report("unawaited-output", printed.job->action.stack, Record().text("kernel", printed.job->action.name));
    learn(Clock::upTo(nextSerial()));
    // After a kernel has failed, nothing can be freed.
    if (unseenFailure == cudaSuccess) reportLeaks();
    journal.save(true);
  }
} atExit;

}  // namespace warpwise::host
