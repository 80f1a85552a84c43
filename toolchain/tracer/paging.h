// Managed memory's page faults and migrations. They come by the thousand, so those that follow closely on one another
// are joined into one burst.
#pragma once
#include <cupti.h>

#include "recorder.h"

namespace warpwise {

// Later versions of the record only add to it.
using PagingRecord = CUpti_ActivityUnifiedMemoryCounter2;

// Guarded by the recorder's lock.
class Bursts {
 public:
  void add(const PagingRecord& record, uint64_t startNs, uint64_t endNs) {
    Recorder& to = recorder();
    const bool isHostFault = record.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT;
    const bool isFault = isHostFault || record.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT;
    const bool isFromDevice = isFault || record.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH;
    // A fault of the host has no duration, and its value is the instruction that touched the page.
    if (isHostFault || endNs < startNs) endNs = startNs;
    const Key key = {record.counterKind, isFault ? 0 : causeOf(record.flags), isHostFault ? 0 : isFromDevice ? record.srcId : record.dstId,
                     to.allocations.managedOwnerOf(record.address), isHostFault ? to.timeline.stack({record.value + 1}) : 0};
    Burst& burst = open_[key];
    if (burst.count > 0 && startNs > burst.endNs + kLongestPauseNs) close(key, burst);
    if (burst.count++ == 0) burst.startNs = burst.endNs = startNs;
    if (endNs > burst.endNs) burst.busyNs += endNs - std::max(startNs, burst.endNs);
    burst.startNs = std::min(burst.startNs, startNs);
    burst.endNs = std::max(burst.endNs, endNs);
    if (!isFault) burst.bytes += record.value;
  }

  void closeAll() {
    for (auto& [key, burst] : open_) close(key, burst);
    open_.clear();
  }

 private:
  // The counter, the cause, the GPU, the stack of the allocation, and that of the host's instruction.
  using Key = std::array<uint32_t, 5>;
  struct Burst {
    uint64_t startNs = 0, endNs = 0, busyNs = 0, bytes = 0, count = 0;
  };
  static constexpr uint64_t kLongestPauseNs = 200000;
  static constexpr uint64_t kMaxBursts = 50000;

  // What the driver moves ahead of a fault belongs to that fault.
  static uint32_t causeOf(uint32_t flags) {
    return flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER ? 1 : flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_EVICTION ? 2 : 0;
  }

  static const char* nameOf(uint32_t counter) {
    switch (counter) {
      case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD:
        return "host-to-device";
      case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH:
        return "device-to-host";
      case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT:
        return "device-faults";
      case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT:
        return "host-faults";
      default:
        return "peer";
    }
  }

  void close(const Key& key, Burst& burst) {
    const char* causes[] = {"demand", "prefetch", "eviction"};
    Record record("paging");
    record.text("what", nameOf(key[0])).text("cause", causes[key[1]]).number("device", key[2]).number("allocation", key[3]);
    record.number("stack", key[4]).number("startNs", burst.startNs).number("endNs", burst.endNs).number("busyNs", burst.busyNs);
    if (closed_++ < kMaxBursts) recorder().timeline.write(record.number("bytes", burst.bytes).number("count", burst.count));
    else recorder().timeline.lose(1);
    burst = {};
  }

  std::map<Key, Burst> open_;
  uint64_t closed_ = 0;
};

inline Bursts& bursts() {
  static auto* instance = new Bursts;
  return *instance;
}

// The caller must not hold the recorder's lock.
inline void watchPaging() {
  static std::atomic<bool> hasTried{false};
  if (hasTried.exchange(true)) return;
  const auto enable = [](CUpti_ActivityUnifiedMemoryCounterKind kind) {
    CUpti_ActivityUnifiedMemoryCounterConfig config = {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES, kind, 0, 1};
    return config;
  };
  CUpti_ActivityUnifiedMemoryCounterConfig counters[] = {
      enable(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD), enable(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH),
      enable(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT), enable(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT),
      enable(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD)};
  CUptiResult result = cuptiActivityConfigureUnifiedMemoryCounter(counters, 5);
  // Where a GPU cannot fault on a page, as on Windows, there are only the first two.
  if (result != CUPTI_SUCCESS) result = cuptiActivityConfigureUnifiedMemoryCounter(counters, 2);
  if (result == CUPTI_SUCCESS) result = cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
  if (result != CUPTI_SUCCESS) recorder().write(Record("paging-refused").number("code", result));
}

}  // namespace warpwise
