// How a runtime call is served: one at a time, with the runtime's rules for errors.
#pragma once
// The definitions take their visibility from these declarations.
#ifndef _WIN32
#pragma GCC visibility push(default)
#endif
#define CUDA_ENABLE_DEPRECATED
#include <cuda_runtime_api.h>
#ifndef _WIN32
#pragma GCC visibility pop
#endif

#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "journal.h"

// MSVC will not add dllexport to a function that the toolkit's header has declared without it.
#if defined(_MSC_VER)
#define EXPORTED extern "C"
#define EXPORT_THIS __pragma(comment(linker, "/export:" __FUNCTION__))
#elif defined(_WIN32)
#define EXPORTED extern "C"
#define EXPORT_THIS
#else
#define EXPORTED WARPWISE_EXPORT
#define EXPORT_THIS
#endif
#define API EXPORTED cudaError_t CUDARTAPI
#define THIS_CALL EXPORT_THIS __func__

namespace warpwise::host {

inline std::timed_mutex& runtimeLock = forever<std::timed_mutex>();
inline thread_local bool holdsLock = false;

// A fault handler may run in a thread that is inside a call, and so holds the lock already.
class Hold {
 public:
  Hold() : isOuter_(!holdsLock) {
    if (isOuter_) runtimeLock.lock();
    holdsLock = true;
  }
  // It may give up: `holdsLock` tells.
  explicit Hold(std::chrono::milliseconds patience) : isOuter_(!holdsLock && runtimeLock.try_lock_for(patience)) { holdsLock |= isOuter_; }
  ~Hold() {
    if (isOuter_) holdsLock = false, runtimeLock.unlock();
  }
  Hold(const Hold&) = delete;

 private:
  const bool isOuter_;
};

inline thread_local const char* currentCall = "";
inline thread_local cudaError_t lastError = cudaSuccess;
// The call came by its _ptsz or _ptds name, in which stream 0 is the thread's own.
inline thread_local bool usesThreadStream = false;
// A kernel has failed, and the host has learnt of it. Every call that needs the device then fails the same way.
inline cudaError_t stickyError = cudaSuccess;
inline Time::time_point lastActivity;

// Thrown to end a call with an error. `kind` is the finding's, or null where the error is no fault of this call.
struct Refusal {
  cudaError_t code;
  Record details = {};
  const char* kind = "failed-call";
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw Refusal{otherwise};
}

template <class T>
T& needed(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// Where a call may be given null for a result that it does not want.
template <class T, class Value>
void give(T* result, const Value& value) {
  if (result) *result = value;
}

// The toolkit's own library names and describes errors, and needs no driver for that.
inline const char* errorText(const char* function, cudaError_t error) {
  using Describe = const char*(CUDARTAPI*)(cudaError_t);
  void* describe = libraryFunction(environmentVariable("WARPWISE_EMULATOR_CUDART"), function);
  return describe ? reinterpret_cast<Describe>(describe)(error) : "unrecognized error code";
}

[[noreturn]] inline void endWithNoVerdict() {
  fflush(nullptr);
  journal.save(true);
  _Exit(2);
}

[[noreturn]] inline void notEmulated(const std::string& name) {
  journal.report("not-emulated", journal.currentStack(), Record().text("name", name));
  endWithNoVerdict();
}

inline void reportRefusal(const Refusal& refusal, const std::string& call, StackId stack) {
  Record details = refusal.details;
  details.text("kind", refusal.kind).field("site", siteOf(stack).json());
  details.text("call", call.substr(0, call.find("_v"))).number("code", refusal.code);
  details.text("error", errorText("cudaGetErrorName", refusal.code));
  journal.report(std::to_string(stack) + ' ' + std::to_string(refusal.code), details);
}

void startOnce();

// For a call that works even after a kernel has failed.
inline cudaError_t answer(const char* name, const std::function<void()>& body) {
  Hold hold;
  startOnce();
  currentCall = name;
  cudaError_t status = cudaSuccess;
  try {
    body();
  } catch (const Refusal& refusal) {
    status = refusal.code;
    if (refusal.kind) reportRefusal(refusal, name, journal.currentStack());
  }
  if (status != cudaSuccess && status != cudaErrorNotReady) lastError = status;
  usesThreadStream = false;
  lastActivity = Time::now();
  journal.saveIfDue();
  return status;
}

inline void requireSoundDevice() {
  if (stickyError != cudaSuccess) throw Refusal{stickyError, {}, nullptr};
}

inline cudaError_t serve(const char* name, const std::function<void()>& body) {
  return answer(name, [&] { requireSoundDevice(), body(); });
}

inline u64 nextSerial() {
  static u64 serial = 0;
  return ++serial;
}

// A handle is a number that is never used again, so that a stale one is always told from a live one.
template <class Handle, class T, cudaError_t kUnknown = cudaErrorInvalidResourceHandle>
struct Handles {
  std::unordered_map<Handle, std::shared_ptr<T>> all;

  Handle add(std::shared_ptr<T> value = std::make_shared<T>()) {
    const Handle handle = reinterpret_cast<Handle>(0x1000 + 16 * nextSerial());
    all[handle] = std::move(value);
    return handle;
  }

  const std::shared_ptr<T>& shared(Handle handle) const {
    const auto found = all.find(handle);
    require(found != all.end(), kUnknown);
    return found->second;
  }

  T& operator[](Handle handle) const { return *shared(handle); }

  void remove(Handle handle) { require(all.erase(handle) > 0, kUnknown); }
};

}  // namespace warpwise::host
