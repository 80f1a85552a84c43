// The GPU's side: CUPTI hands over buffers of records, timed on the GPU itself.
#pragma once
#include <cupti.h>

#include <cstdlib>

#include "paging.h"
#include "recorder.h"

namespace warpwise {

// Each version of a record extends the one before, so one that is named here also reads those of later toolkits.
#if CUDA_VERSION < 12000
using KernelRecord = CUpti_ActivityKernel5;
using CopyRecord = CUpti_ActivityMemcpy3;
using PeerCopyRecord = CUpti_ActivityMemcpyPtoP2;
using MemsetRecord = CUpti_ActivityMemset2;
using DeviceRecord = CUpti_ActivityDevice2;
#else
#if CUPTI_API_VERSION >= 130000
using KernelRecord = CUpti_ActivityKernel10;
#else
using KernelRecord = CUpti_ActivityKernel9;
#endif
#if CUPTI_API_VERSION >= 27
using CopyRecord = CUpti_ActivityMemcpy6;
#else
using CopyRecord = CUpti_ActivityMemcpy5;
#endif
using PeerCopyRecord = CUpti_ActivityMemcpyPtoP4;
using MemsetRecord = CUpti_ActivityMemset4;
#if CUPTI_API_VERSION >= 22
using DeviceRecord = CUpti_ActivityDevice5;
#else
using DeviceRecord = CUpti_ActivityDevice4;
#endif
#endif

// How far CUPTI's clock is ahead of ours, modulo 2^64. Zero where CUPTI can be told to use ours.
inline uint64_t cuptiLeadNs = 0;

// `describe` gives the operation's record; its stack is added here, to it and to `key`.
template <typename Activity, typename Describe>
void addGpuEvent(const Activity& activity, OperationKey key, Describe describe) {
  Recorder& to = recorder();
  const bool isFinished = activity.start != 0 && activity.end >= activity.start;
  const StackId stack = to.submissions.report(activity.correlationId, activity.streamId, isFinished);
  if (!isFinished) return;
  key.back() = stack;
  to.timeline.addEvent(
      key, [&] { return describe().number("stack", stack); }, to.timeline.row(RowKind::stream, activity.streamId, activity.deviceId),
      to.sinceOrigin(activity.start - cuptiLeadNs), to.sinceOrigin(activity.end - cuptiLeadNs));
}

inline void addKernel(const KernelRecord& kernel) {
  const std::string* name = recorder().timeline.intern(kernel.name);
  const auto widen = [](int32_t value) -> uint64_t { return static_cast<uint32_t>(value); };
  const std::array<uint64_t, 3> grid = {widen(kernel.gridX), widen(kernel.gridY), widen(kernel.gridZ)};
  const std::array<uint64_t, 3> block = {widen(kernel.blockX), widen(kernel.blockY), widen(kernel.blockZ)};
  const uint64_t sharedBytes = widen(kernel.staticSharedMemory) + widen(kernel.dynamicSharedMemory);
  const OperationKey key = {kKernel, reinterpret_cast<uintptr_t>(name), grid[0], grid[1], grid[2], block[0], block[1], block[2], sharedBytes, kernel.deviceId};
  addGpuEvent(kernel, key, [&] {
    Record record("kernel");
    record.text("name", demangle(name->c_str())).number("device", kernel.deviceId).dim3("grid", grid).dim3("block", block);
    return record.number("registers", kernel.registersPerThread).number("sharedBytes", sharedBytes);
  });
}

inline const char* directionOf(uint8_t copyKind) {
  switch (copyKind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return "host-to-device";
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return "device-to-host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return "host-to-host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      return "peer";
    default:
      return "device-to-device";
  }
}

inline const char* hostMemoryOf(uint8_t source, uint8_t destination) {
  const auto either = [&](CUpti_ActivityMemoryKind kind) { return source == kind || destination == kind; };
  if (either(CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE)) return "pageable";
  if (either(CUPTI_ACTIVITY_MEMORY_KIND_PINNED)) return "pinned";
  return either(CUPTI_ACTIVITY_MEMORY_KIND_MANAGED) || either(CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC) ? "managed" : nullptr;
}

template <typename Copy>
void addCopy(const Copy& copy) {
  addGpuEvent(copy, {kCopy, copy.copyKind, copy.srcKind, copy.dstKind, copy.bytes}, [&] {
    Record record("copy");
    if (const char* memory = hostMemoryOf(copy.srcKind, copy.dstKind)) record.text("hostMemory", memory);
    return record.text("direction", directionOf(copy.copyKind)).number("bytes", copy.bytes);
  });
}

inline void addMemset(const MemsetRecord& memset) {
  addGpuEvent(memset, {kMemset, memset.bytes}, [&] { return Record("memset").number("bytes", memset.bytes); });
}

inline void addPaging(const PagingRecord& paging) {
  bursts().add(paging, recorder().sinceOrigin(paging.start - cuptiLeadNs), recorder().sinceOrigin(paging.end - cuptiLeadNs));
}

inline void addDevice(const DeviceRecord& device) {
  Record record("device");
  record.number("id", device.id).text("name", device.name ? device.name : "");
  record.number("major", device.computeCapabilityMajor).number("minor", device.computeCapabilityMinor);
  recorder().timeline.write(record.number("smCount", device.numMultiprocessors).number("memoryBytes", device.globalMemorySize));
}

inline void addActivity(const CUpti_Activity* activity) {
  recorder().lock.giveWay();
  Guard guard(recorder().lock);
  switch (activity->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return addKernel(*reinterpret_cast<const KernelRecord*>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return addCopy(*reinterpret_cast<const CopyRecord*>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return addCopy(*reinterpret_cast<const PeerCopyRecord*>(activity));
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return addMemset(*reinterpret_cast<const MemsetRecord*>(activity));
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
      return addPaging(*reinterpret_cast<const PagingRecord*>(activity));
    case CUPTI_ACTIVITY_KIND_DEVICE:
      return addDevice(*reinterpret_cast<const DeviceRecord*>(activity));
    case CUPTI_ACTIVITY_KIND_CONTEXT:
      return recorder().timeline.write(
          Record("default-stream").number("stream", reinterpret_cast<const CUpti_ActivityContext*>(activity)->nullStreamId));
    default:
      return;
  }
}

// A buffer comes back only when all of its records are finished, so a small one loses little to a kill.
constexpr size_t kBufferBytes = 256 << 10;

// Used buffers, zeroed. Fresh memory would cost the launching thread a page fault every few launches.
// Guarded by the recorder's lock.
inline std::vector<uint8_t*>& spareBuffers() {
  static auto* buffers = new std::vector<uint8_t*>;
  return *buffers;
}

inline void CUPTIAPI provideBuffer(uint8_t** buffer, size_t* size, size_t* maxRecords) {
  Guard guard(recorder().lock);
  if (spareBuffers().empty()) spareBuffers().push_back(static_cast<uint8_t*>(calloc(1, kBufferBytes)));
  *buffer = spareBuffers().back();
  spareBuffers().pop_back();
  *size = *buffer ? kBufferBytes : 0;
  *maxRecords = 0;
}

inline void CUPTIAPI consumeBuffer(CUcontext context, uint32_t stream, uint8_t* buffer, size_t size, size_t validBytes) {
  CUpti_Activity* activity = nullptr;
  while (validBytes > 0 && cuptiActivityGetNextRecord(buffer, validBytes, &activity) == CUPTI_SUCCESS) addActivity(activity);
  if (buffer) memset(buffer, 0, size);
  size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  Guard guard(recorder().lock);
  bursts().closeAll();
  recorder().timeline.lose(dropped);
  if (buffer) spareBuffers().push_back(buffer);
}

#if CUDA_VERSION >= 11080
inline uint64_t CUPTIAPI cuptiClock() { return clockNs(); }
inline CUptiResult matchClocks() { return cuptiActivityRegisterTimestampCallback(cuptiClock); }
#else
inline CUptiResult matchClocks() {
  uint64_t theirs = 0;
  // The first call may start CUPTI, and so take long.
  cuptiGetTimestamp(&theirs);
  const CUptiResult result = cuptiGetTimestamp(&theirs);
  cuptiLeadNs = theirs - clockNs();
  return result;
}
#endif

template <typename Value>
bool setAttribute(CUpti_ActivityAttribute attribute, Value value) {
  size_t size = sizeof value;
  return cuptiActivitySetAttribute(attribute, &size, &value) == CUPTI_SUCCESS;
}

inline CUptiResult watchActivities() {
#if CUDA_VERSION >= 11020
  setAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, uint8_t{1});
  // CUPTI adds buffers as it needs them; its default three large ones only slow the start of every program.
  setAttribute(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_SIZE, size_t{1} << 20);
  setAttribute(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_PRE_ALLOCATE_VALUE, size_t{1});
  // By default the GPU writes its times to its own memory, which cannot be read once a kernel has faulted.
  recorder().submissions.areReportsFaultProof = setAttribute(CUPTI_ACTIVITY_ATTR_MEM_ALLOCATION_TYPE_HOST_PINNED, uint8_t{1});
#endif
  CUptiResult result = matchClocks();
  if (result == CUPTI_SUCCESS) result = cuptiActivityRegisterCallbacks(provideBuffer, consumeBuffer);
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONTEXT, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
        CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET})
    if (result == CUPTI_SUCCESS) result = cuptiActivityEnable(kind);
  return result;
}

}  // namespace warpwise
