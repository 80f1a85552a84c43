#pragma once
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdlib>
#include <cstring>
#include <ctime>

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

// To the clock tick, which is usually 10 ms.
inline uint64_t processAgeUs() {
  char status[1024] = "";
  if (FILE* file = fopen("/proc/self/stat", "re")) {
    status[fread(status, 1, sizeof status - 1, file)] = '\0';
    fclose(file);
  }
  // The start time is the twentieth field after the program's name, which may itself hold spaces.
  const char* field = strrchr(status, ')');
  for (int skipped = 0; field && skipped < 20; skipped++) field = strchr(field + 1, ' ');
  timespec now;
  if (!field || clock_gettime(CLOCK_BOOTTIME, &now) != 0) return 0;
  const uint64_t startedUs = strtoull(field, nullptr, 10) * 1000000 / sysconf(_SC_CLK_TCK);
  const uint64_t nowUs = now.tv_sec * 1000000ull + now.tv_nsec / 1000;
  return nowUs > startedUs ? nowUs - startedUs : 0;
}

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

inline void* pythonSymbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

inline void onExit(void (*handler)()) { atexit(handler); }

// A program that handles a signal itself keeps its handler.
inline void catchSignals(std::initializer_list<int> signals, void (*handler)(int)) {
  struct sigaction action = {}, current;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  action.sa_handler = handler;
  for (const int number : signals)
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_DFL) sigaction(number, &action, nullptr);
}

inline void onCrash(void (*handler)(const uintptr_t*, size_t)) {
  static void (*savedHandler)(const uintptr_t*, size_t) = handler;
  catchSignals({SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}, [](int number) {
    Unwinding unwinding;
    _Unwind_Backtrace(Unwinding::step, &unwinding);
    savedHandler(unwinding.addresses + unwinding.interrupted, unwinding.count - unwinding.interrupted);
    signal(number, SIG_DFL);
    raise(number);
  });
}

inline volatile sig_atomic_t stopSignal = 0;

inline void endAsAsked() {
  if (!stopSignal) return;
  signal(stopSignal, SIG_DFL);
  kill(getpid(), stopSignal);
}

inline void onRequestToStop(void (*handler)()) {
  static void (*savedHandler)() = handler;
  catchSignals({SIGTERM, SIGINT, SIGHUP}, [](int number) {
    stopSignal = number;
    savedHandler();
  });
}

}  // namespace warpwise
