#pragma once

#define WARPWISE_LIBRARY_SUFFIX ".dll"

namespace warpwise::host {

inline size_t pageBytes() {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

inline bool protect(uint64_t address, uint64_t bytes, Protection protection) {
  constexpr DWORD kRights[] = {PAGE_READWRITE, PAGE_READONLY, PAGE_NOACCESS};
  DWORD earlier;
  return VirtualProtect(reinterpret_cast<void*>(address), bytes, kRights[static_cast<int>(protection)], &earlier) != FALSE;
}

inline void* libraryFunction(const std::string& path, const char* name) {
  const HMODULE library = LoadLibraryW(widen(path).c_str());
  return library ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
}

inline bool (*faultHandler)(uint64_t);

inline void* ownFunction(const char* name) {
  HMODULE own = nullptr;
  const DWORD byAddress = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  GetModuleHandleExW(byAddress, reinterpret_cast<LPCWSTR>(&faultHandler), &own);
  return reinterpret_cast<void*>(GetProcAddress(own, name));
}

inline FILE* openFile(const std::string& path) { return _wfopen(widen(path).c_str(), L"rbN"); }

inline LONG WINAPI takeFault(EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD& fault = *exception->ExceptionRecord;
  const bool isMended = fault.ExceptionCode == EXCEPTION_ACCESS_VIOLATION && faultHandler(fault.ExceptionInformation[1]);
  return isMended ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

inline void onMemoryFault(bool (*handler)(uint64_t)) {
  faultHandler = handler;
  AddVectoredExceptionHandler(1, takeFault);
}

// A thread may take the heap's lock twice.
inline void abortIfStuck() {}

// Vectored handlers are chained, so none replaces another.
inline bool seesMemoryFaults() { return true; }

}  // namespace warpwise::host
