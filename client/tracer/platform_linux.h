#pragma once
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdlib>

#define WARPWISE_EXPORT extern "C" __attribute__((visibility("default")))
#define WARPWISE_NOINLINE __attribute__((noinline))

namespace warpwise {

inline std::string environmentVariable(const char* name) {
  const char* value = getenv(name);
  return value ? value : "";
}

inline FILE* createFile(const std::string& path) { return fopen(path.c_str(), "we"); }

inline void replaceFile(const std::string& from, const std::string& to) { rename(from.c_str(), to.c_str()); }

inline uint32_t processId() { return static_cast<uint32_t>(getpid()); }

// Allocates nothing, so that a signal handler can use it.
struct Unwinding {
  uintptr_t addresses[kMaxFrames];
  uintptr_t stackPointers[kMaxFrames];
  size_t count = 0;
  size_t interrupted = 0;  // the frame that a signal broke into

  static _Unwind_Reason_Code step(_Unwind_Context* context, void* self) {
    Unwinding& unwinding = *static_cast<Unwinding*>(self);
    int isInterrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &isInterrupted);
    if (address == 0 || unwinding.count == kMaxFrames) return _URC_END_OF_STACK;
    if (isInterrupted) unwinding.interrupted = unwinding.count;
    unwinding.addresses[unwinding.count] = address + isInterrupted;
    unwinding.stackPointers[unwinding.count++] = _Unwind_GetCFA(context);
    return _URC_NO_REASON;
  }
};

WARPWISE_NOINLINE inline Backtrace captureBacktrace() {
  Unwinding unwinding;
  _Unwind_Backtrace(Unwinding::step, &unwinding);
  Backtrace backtrace;
  // The first two return addresses belong to calls that the tracer makes only while it captures.
  for (size_t frame = 2; frame < unwinding.count; frame++) {
    backtrace.returnAddresses.push_back(unwinding.addresses[frame]);
#ifdef __x86_64__
    const uintptr_t* slot = reinterpret_cast<const uintptr_t*>(unwinding.stackPointers[frame]) - 1;
    if (*slot == unwinding.addresses[frame]) backtrace.slots.push_back(slot);
#endif
  }
  if (backtrace.slots.size() != backtrace.returnAddresses.size()) backtrace.slots.clear();
  return backtrace;
}

inline FrameInfo describeFrame(uintptr_t returnAddress) {
  FrameInfo frame;
  Dl_info info;
  link_map* module = nullptr;
  if (!dladdr1(reinterpret_cast<void*>(returnAddress - 1), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP))
    return frame;
  frame.address = returnAddress - 1 - module->l_addr;
  if (char* path = realpath(*module->l_name ? module->l_name : "/proc/self/exe", nullptr)) {
    frame.module = path;
    free(path);
  }
  return frame;
}

inline std::string demangle(const char* symbol) {
  // Without this test, an extern "C" kernel named f would be taken for the type float.
  char* plain = symbol[0] == '_' && symbol[1] == 'Z' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
  const std::string name = plain ? plain : symbol;
  free(plain);
  return name;
}

inline void* driverFunction(const char* name) {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return driver ? dlsym(driver, name) : nullptr;
}

inline void onExit(void (*handler)()) { atexit(handler); }

inline void onAbruptEnd(void (*handler)(const uintptr_t*, size_t)) {
  static void (*savedHandler)(const uintptr_t*, size_t) = handler;
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int number) {
    Unwinding unwinding;
    const bool isCrash = number != SIGTERM && number != SIGINT && number != SIGHUP;
    if (isCrash) _Unwind_Backtrace(Unwinding::step, &unwinding);
    savedHandler(unwinding.addresses + unwinding.interrupted, unwinding.count - unwinding.interrupted);
    signal(number, SIG_DFL);
    raise(number);
  };
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM, SIGINT, SIGHUP}) {
    struct sigaction current;
    // A program that handles a signal itself keeps its handler.
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_DFL) sigaction(number, &action, nullptr);
  }
}

}  // namespace warpwise
