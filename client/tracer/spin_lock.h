#pragma once
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace warpwise {

// For what is held some tens of nanoseconds at a time. A mutex would put the launching thread to sleep whenever it met
// the thread that reads CUPTI's records, and waking it costs more than a launch.
class SpinLock {
 public:
  void lock() {
    constexpr int kSpinsBeforeSleep = 2000;
    for (int spins = 0; isHeld_.load(std::memory_order_relaxed) || isHeld_.exchange(true, std::memory_order_acquire); spins += spins < kSpinsBeforeSleep)
      if (spins >= kSpinsBeforeSleep) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }

  void unlock() { isHeld_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> isHeld_{false};
};

using Guard = std::lock_guard<SpinLock>;

}  // namespace warpwise
