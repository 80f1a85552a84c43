// The start and the end of the program: handlers for faults and for a request to stop, and the checks at its exit.
#pragma once
#include "checks/host_access.h"
#include "checks/leaks.h"
#include "launch.h"

namespace warpwise::host {

inline bool hasCrashed = false;

inline void reportCrash(StackId stack) {
  if (hasCrashed) return;
  hasCrashed = true;
  if (holdsLock && runningKernels > 0) journal.report("emulator-failed", stack, Record().text("detail", "crash"));
  else journal.report("host-crash", stack);
}

// The device's own threads fault while their launch holds the lock, and so must not wait for it.
inline bool isDeviceThread() { return !holdsLock && runningKernels > 0 && undoneJobs.size() == 1 && !undoneJobs.front()->hasStalled; }

inline bool takeMemoryFault(uint64_t address) {
  std::optional<Hold> hold;
  if (!isDeviceThread()) hold.emplace();
  const Place place(address);
  if (place.block && takeGuardedAccess(place)) return true;
  if (!hasCrashed && reportHostAccess(place)) hasCrashed = true;
  reportCrash(journal.currentStack());
  journal.save(true);
  return false;
}

inline void takeCrash(const uintptr_t* returnAddresses, size_t count) {
  std::optional<Hold> hold;
  if (!isDeviceThread()) hold.emplace();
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
    awaitDone(Clock::upTo(nextSerial()));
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
