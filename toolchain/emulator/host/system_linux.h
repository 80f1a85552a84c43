#pragma once
#include <sys/mman.h>

#define WARPWISE_LIBRARY_SUFFIX ".so"

namespace warpwise::host {

inline size_t pageBytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

inline bool protect(uint64_t address, uint64_t bytes, Protection protection) {
  constexpr int kRights[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
  return mprotect(reinterpret_cast<void*>(address), bytes, kRights[static_cast<int>(protection)]) == 0;
}

inline void* libraryFunction(const std::string& path, const char* name) {
  // With no path, dlopen gives the program, where the name is the emulator's own.
  void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  return library ? dlsym(library, name) : nullptr;
}

inline void* ownFunction(const char* name) {
  Dl_info own;
  return dladdr(reinterpret_cast<void*>(pageBytes), &own) ? libraryFunction(own.dli_fname, name) : nullptr;
}

inline FILE* openFile(const std::string& path) { return fopen(path.c_str(), "re"); }

inline bool (*faultHandler)(uint64_t);
inline struct sigaction earlierFaultAction;

inline void takeFault(int, siginfo_t* fault, void*) {
  if (faultHandler(reinterpret_cast<uint64_t>(fault->si_addr))) return;
  sigaction(SIGSEGV, &earlierFaultAction, nullptr);
  // A real fault comes again by itself; a signal that was sent does not.
  if (fault->si_code <= 0) raise(SIGSEGV);
}

inline void onMemoryFault(bool (*handler)(uint64_t)) {
  faultHandler = handler;
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  action.sa_sigaction = takeFault;
  sigaction(SIGSEGV, &action, &earlierFaultAction);
}

inline void abortIfStuck() {
  constexpr unsigned kSeconds = 3;
  signal(SIGALRM, [](int) { signal(SIGABRT, SIG_DFL), abort(); });
  alarm(kSeconds);
}

inline bool seesMemoryFaults() {
  struct sigaction current;
  return sigaction(SIGSEGV, nullptr, &current) == 0 && current.sa_sigaction == takeFault;
}

}  // namespace warpwise::host
