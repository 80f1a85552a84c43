// The system's virtual memory.
#pragma once
#include "module.h"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/mman.h>
#endif

namespace warpwise::device {

#ifdef _WIN32
inline u8* reservePages(u64 bytes) { return static_cast<u8*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS)); }
inline bool commitPages(u8* start, u64 bytes) { return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr; }
inline void dropPages(u8* start, u64 bytes) { VirtualFree(start, bytes, MEM_DECOMMIT); }
#else
inline u8* mapNothing(u8* at, u64 bytes, int flags) {
  void* start = mmap(at, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<u8*>(start);
}
inline u8* reservePages(u64 bytes) { return mapNothing(nullptr, bytes, 0); }
inline bool commitPages(u8* start, u64 bytes) { return mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0; }
inline void dropPages(u8* start, u64 bytes) { mapNothing(start, bytes, MAP_FIXED); }
#endif

}  // namespace warpwise::device
