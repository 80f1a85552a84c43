// The host's side: CUPTI calls us as the program enters and leaves each CUDA function.
#pragma once
#include "functions.h"
#include "paging.h"
#include "stacks.h"

namespace warpwise {

// A call with no role of its own is on the timeline only if it took this long.
constexpr uint64_t kNotableCallNs = 50000;

// By callback id; filled once, before any callback is enabled.
inline std::vector<Function>& functionsOf(CUpti_CallbackDomain domain) {
  static auto* tables = new std::vector<Function>[2];
  return tables[domain == CUPTI_CB_DOMAIN_RUNTIME_API];
}

// The outermost CUDA call of a thread. Those nested in it are the runtime's own use of the driver.
struct CurrentCall {
  int depth;
  uint64_t startNs;
  StackId stack;
  const std::string* kernel;
  // Set on the thread that loaded the tracer, until its first call is seen.
  bool isStartingCuda;
};
inline thread_local CurrentCall currentCall;

// The caller holds the recorder's lock.
inline void addCallEvent(const char* name, Role role, uint64_t bytes, StackId stack, uint64_t startNs, uint64_t endNs) {
  Timeline& timeline = recorder().timeline;
  const auto describe = [&] {
    return Record("call").text("name", name).text("role", nameOf(role)).number("bytes", bytes).number("stack", stack);
  };
  const OperationKey key = {kCall, reinterpret_cast<uintptr_t>(name), bytes, stack};
  thread_local const int row = timeline.row(RowKind::host, threadNumber());
  timeline.addEvent(key, describe, row, startNs, endNs);
}

// Whichever call comes first pays for the context and for loading code. That time is start-up, not the call's own.
inline void chargeToStartup() {
  const uint64_t now = recorder().now();
  Guard guard(recorder().lock);
  addCallEvent("startup", Role::startup, 0, 0, currentCall.startNs, now);
  currentCall.startNs = now;
}

inline void describeDeviceMemory(Record& record) {
  using MemGetInfo = CUresult(CUDAAPI*)(size_t*, size_t*);
  const auto memGetInfo = reinterpret_cast<MemGetInfo>(driverFunction("cuMemGetInfo_v2"));
  size_t freeBytes = 0, totalBytes = 0;
  if (memGetInfo && memGetInfo(&freeBytes, &totalBytes) == CUDA_SUCCESS)
    record.number("freeBytes", freeBytes).number("totalBytes", totalBytes);
}

inline void recordFailure(const Function& function, const CUpti_CallbackData& call, int code, StackId stack) {
  Recorder& to = recorder();
  {
    Guard guard(to.lock);
    if ((function.repeatsErrors && to.failures.hasSeen(code)) || to.failures.countRepeat(stack, code)) return;
  }
  Record record("failure");
  record.text("call", function.name).number("code", code).number("stack", stack);
  const bool isOutOfMemory = code == cudaErrorMemoryAllocation && function.role == Role::allocation &&
                             function.layout != Layout::unread && function.memory != Memory::pinned;
  // The kernels that did finish are cleared of blame once their records are in.
  if (Failures::isFault(code)) cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  if (isOutOfMemory) describeDeviceMemory(record);
  {
    Guard guard(to.lock);
    if (Failures::isFault(code)) {
      record.list("suspects", to.submissions.unfinishedKernels()).flag("areFinishedKnown", to.submissions.areReportsFaultProof);
    } else if (isOutOfMemory) {
      record.number("requestedBytes", blockOf(function.layout, call.functionParams, false).bytes).list("held", to.allocations.held());
    } else if (function.launchesKernel) {
      describeLaunch(function.layout, call.functionParams, record.text("kernel", demangle(currentCall.kernel->c_str())));
    }
    to.failures.add(stack, code, record);
  }
  to.save();
}

inline void enterCall(const Function& function, const CUpti_CallbackData& call) {
  if (function.memory == Memory::managed) watchPaging();
  if (currentCall.isStartingCuda) chargeToStartup();
  currentCall.isStartingCuda = false;
  currentCall.stack = function.role == Role::other ? 0 : currentStack();
  if (function.role == Role::launch || function.role == Role::copy || function.role == Role::memset) {
    Guard guard(recorder().lock);
    currentCall.kernel = function.launchesKernel ? recorder().timeline.intern(call.symbolName) : nullptr;
    recorder().submissions.add(call.correlationId, currentCall.stack, currentCall.kernel);
  }
  currentCall.startNs = recorder().now();
}

inline void leaveCall(const Function& function, const CUpti_CallbackData& call) {
  Recorder& to = recorder();
  const uint64_t endNs = to.now();
  const int code = call.functionReturnValue ? *static_cast<const int*>(call.functionReturnValue) : 0;
  // These are answers rather than failures; the last is what a global's destructor gets.
  const bool hasFailed = code != cudaSuccess && code != cudaErrorNotReady && code != cudaErrorPeerAccessAlreadyEnabled &&
                         code != cudaErrorCudartUnloading;
  const bool isShown = function.role != Role::other || endNs - currentCall.startNs >= kNotableCallNs;
  if (!isShown && !hasFailed && !function.mayWait) return;

  const StackId stack = currentCall.stack ? currentCall.stack : currentStack();
  const bool hasBlock = call.functionParams && (function.role == Role::allocation || function.role == Role::free);
  const Block block = hasBlock ? blockOf(function.layout, call.functionParams, code == cudaSuccess) : Block();
  {
    Guard guard(to.lock);
    if (isShown) addCallEvent(function.name.c_str(), function.role, block.bytes, stack, currentCall.startNs, endNs);
    if (function.role == Role::allocation) to.allocations.add(block.address, block.bytes, function.memory, stack);
    if (function.role == Role::free && !hasFailed) to.allocations.remove(block.address);
    if (function.launchesKernel && hasFailed) to.submissions.report(call.correlationId, 0, true);
    if (function.launchesKernel && !hasFailed) to.submissions.launched(call.correlationId);
    if (function.mayWait && code != cudaErrorNotReady) to.submissions.awaited(function.waitsForDevice && !hasFailed);
    if (function.freesAll) to.allocations.removeAll();
    if (function.freesAll && !hasFailed) to.failures.deviceWasReset();
  }
  if (hasFailed) recordFailure(function, call, code, stack);
  if (to.isExiting) to.save();
}

inline void CUPTIAPI onCallback(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    // No call allocates a __managed__ variable, and watching every program's pages would slow its start.
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED && !environmentVariable("WARPWISE_MANAGED_VARIABLES").empty()) watchPaging();
    if (currentCall.depth > 0 || currentCall.isStartingCuda) chargeToStartup();
    return;
  }
  const Function& function = functionsOf(domain)[id];
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (currentCall.depth++ == 0) enterCall(function, call);
  } else if (currentCall.depth > 0) {
    if (currentCall.depth == 1) leaveCall(function, call);
    currentCall.depth--;
  }
}

inline CUptiResult watchCalls() {
  CUpti_SubscriberHandle subscriber;
  const CUptiResult result = cuptiSubscribe(&subscriber, onCallback, nullptr);
  if (result != CUPTI_SUCCESS) return result;
  for (const CUpti_CallbackDomain domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API}) {
    const bool isRuntime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
    std::vector<Function>& functions = functionsOf(domain);
    functions.resize(isRuntime ? size_t{CUPTI_RUNTIME_TRACE_CBID_SIZE} : size_t{CUPTI_DRIVER_TRACE_CBID_SIZE});
    for (uint32_t id = 1; id < functions.size(); id++) {
      const char* name = nullptr;
      if (cuptiGetCallbackName(domain, id, &name) == CUPTI_SUCCESS && name) functions[id] = classify(name, isRuntime);
      if (functions[id].isWatched) cuptiEnableCallback(1, subscriber, domain, id);
    }
  }
  cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
  return CUPTI_SUCCESS;
}

}  // namespace warpwise
