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
uint64_t processAgeUs();
Backtrace captureBacktrace();
FrameInfo describeFrame(uintptr_t returnAddress);
std::string demangle(const char* symbol);
void* driverFunction(const char* name);
// Null in a process that is no Python.
void* pythonSymbol(const char* name);
void onExit(void (*handler)());
// Both handlers run inside a signal handler. The program dies when `handler` returns; its argument is where it crashed.
void onCrash(void (*handler)(const uintptr_t* returnAddresses, size_t count));
// The program goes on when `handler` returns, until endAsAsked is called.
void onRequestToStop(void (*handler)());
void endAsAsked();

}  // namespace warpwise

#ifdef _WIN32
#include "platform_windows.h"
#else
#include "platform_linux.h"
#endif
