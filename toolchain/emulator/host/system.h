// What the emulated runtime needs from the operating system, beyond what the tracer does.
#pragma once
#include "../../tracer/platform.h"

namespace warpwise::host {

enum class Protection : unsigned char { open, readOnly, closed };

size_t pageBytes();
bool protect(uint64_t address, uint64_t bytes, Protection protection);
// Null where the file or the function is missing.
void* libraryFunction(const std::string& path, const char* name);
void* ownFunction(const char* name);
FILE* openFile(const std::string& path);
// The access is tried again if `handler` returns true. Otherwise the program crashes, as it would have.
void onMemoryFault(bool (*handler)(uint64_t address));
// False once the program has put in a handler of its own.
bool seesMemoryFaults();
// Recording a crash takes memory, and so never ends where the crash was inside malloc. This aborts the program then.
void abortIfStuck();

}  // namespace warpwise::host

#ifdef _WIN32
#include "system_windows.h"
#else
#include "system_linux.h"
#endif
