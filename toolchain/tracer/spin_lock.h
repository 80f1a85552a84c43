#pragma once
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace warpwise {

// For what is held some tens of nanoseconds at a time. A mutex would put the launching thread to sleep whenever it met
// the thread that reads CUPTI's records, and the shortest sleep costs as much as twenty launches.
class SpinLock {
 public:
  void lock() {
    if (tryLock()) return;
    waiters_++;
    for (int tries = 0; !tryLock(); tries += tries < kTriesBeforeSleep) {
      if (tries >= kTriesBeforeSleep) std::this_thread::sleep_for(std::chrono::microseconds(50));
      else if (tries >= kTriesBeforeYield) std::this_thread::yield();
    }
    waiters_--;
  }

  void unlock() { isHeld_.store(false, std::memory_order_release); }

  // For a thread that locks in a tight loop: it has the lock in its cache, and would win every time.
  void giveWay() const {
    for (int tries = 0; tries < kTriesBeforeYield && waiters_.load(std::memory_order_relaxed) > 0;) tries++;
  }

 private:
  static constexpr int kTriesBeforeYield = 4000, kTriesBeforeSleep = kTriesBeforeYield + 500;

  bool tryLock() { return !isHeld_.load(std::memory_order_relaxed) && !isHeld_.exchange(true, std::memory_order_acquire); }

  std::atomic<bool> isHeld_{false};
  std::atomic<int> waiters_{0};
};

using Guard = std::lock_guard<SpinLock>;

}  // namespace warpwise
