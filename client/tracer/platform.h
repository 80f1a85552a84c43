// What the tracer needs from the operating system.
#pragma once
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace warpwise {

constexpr size_t kMaxFrames = 48;

struct Backtrace {
  std::vector<uintptr_t> returnAddresses;  // innermost first
  // Where on the stack each return address lies. Empty where the platform cannot tell.
  std::vector<const uintptr_t*> slots;
};

struct FrameInfo {
  std::string module;
  uint64_t address = 0;  // of the call, as the module's debug information counts
  // Filled in only where nothing like addr2line can do it afterwards.
  std::string function, file;
  unsigned line = 0;
};

// Text is UTF-8 throughout.
std::string environmentVariable(const char* name);
FILE* createFile(const std::string& path);
void replaceFile(const std::string& from, const std::string& to);
uint32_t processId();
Backtrace captureBacktrace();
FrameInfo describeFrame(uintptr_t returnAddress);
std::string demangle(const char* symbol);
void* driverFunction(const char* name);
void onExit(void (*handler)());
// `handler` runs inside a signal handler. Its argument is where the program crashed; there is none when it was stopped.
void onAbruptEnd(void (*handler)(const uintptr_t* returnAddresses, size_t count));

}  // namespace warpwise

#ifdef _WIN32
#include "platform_windows.h"
#else
#include "platform_linux.h"
#endif
