#pragma once
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
// dbghelp.h needs windows.h first.
#include <dbghelp.h>

#include <cstring>

#define WARPWISE_EXPORT extern "C" __declspec(dllexport)
#define WARPWISE_NOINLINE __declspec(noinline)

namespace warpwise {

inline std::wstring widen(const std::string& text) {
  const int size = static_cast<int>(text.size());
  std::wstring wide(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, nullptr, 0), L'\0');
  MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), static_cast<int>(wide.size()));
  return wide;
}

inline std::string narrow(const std::wstring& wide) {
  const int size = static_cast<int>(wide.size());
  std::string text(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, nullptr, 0, nullptr, nullptr), '\0');
  WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), static_cast<int>(text.size()), nullptr, nullptr);
  return text;
}

inline std::string environmentVariable(const char* name) {
  const wchar_t* value = _wgetenv(widen(name).c_str());
  return value ? narrow(value) : "";
}

inline FILE* createFile(const std::string& path) { return _wfopen(widen(path).c_str(), L"wbN"); }

inline void replaceFile(const std::string& from, const std::string& to) {
  MoveFileExW(widen(from).c_str(), widen(to).c_str(), MOVEFILE_REPLACE_EXISTING);
}

inline uint32_t processId() { return GetCurrentProcessId(); }

inline uint64_t processAgeUs() {
  FILETIME created, unused, now;
  if (!GetProcessTimes(GetCurrentProcess(), &created, &unused, &unused, &unused)) return 0;
  GetSystemTimeAsFileTime(&now);
  const auto microseconds = [](FILETIME time) { return (uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) / 10; };
  return microseconds(now) > microseconds(created) ? microseconds(now) - microseconds(created) : 0;
}

inline Backtrace captureBacktrace() {
  void* frames[kMaxFrames];
  const USHORT count = CaptureStackBackTrace(0, static_cast<DWORD>(kMaxFrames), frames, nullptr);
  Backtrace backtrace;
  for (USHORT frame = 0; frame < count; frame++)
    backtrace.returnAddresses.push_back(reinterpret_cast<uintptr_t>(frames[frame]));
  return backtrace;
}

// DbgHelp is single-threaded; the caller holds the recorder's lock.
inline FrameInfo describeFrame(uintptr_t returnAddress) {
  const HANDLE process = GetCurrentProcess();
  static const bool hasSymbols = [process] {
    SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_DEFERRED_LOADS | SYMOPT_UNDNAME | SYMOPT_FAIL_CRITICAL_ERRORS);
    // A search path of our own keeps DbgHelp away from any symbol server.
    wchar_t path[4096] = L"";
    GetModuleFileNameW(nullptr, path, 4096);
    if (wchar_t* name = wcsrchr(path, L'\\')) *name = L'\0';
    return SymInitializeW(process, path, TRUE) != FALSE;
  }();
  const DWORD64 address = returnAddress - 1;
  FrameInfo frame;
  HMODULE module = nullptr;
  wchar_t path[4096];
  const DWORD byAddress = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  if (!GetModuleHandleExW(byAddress, reinterpret_cast<LPCWSTR>(address), &module)) return frame;
  frame.module = narrow(std::wstring(path, GetModuleFileNameW(module, path, 4096)));
  frame.address = address - reinterpret_cast<uintptr_t>(module);
  if (!hasSymbols) return frame;

  IMAGEHLP_LINEW64 line = {};
  line.SizeOfStruct = sizeof line;
  DWORD offset = 0;
  if (!SymGetLineFromAddrW64(process, address, &offset, &line)) return frame;
  frame.file = narrow(line.FileName);
  frame.line = line.LineNumber;
  SYMBOL_INFO_PACKAGE symbol = {};
  symbol.si.SizeOfStruct = sizeof symbol.si;
  symbol.si.MaxNameLen = MAX_SYM_NAME;
  if (SymFromAddr(process, address, nullptr, &symbol.si)) frame.function = symbol.si.Name;
  return frame;
}

// Kernel names are mangled the Itanium way, which Windows cannot undo; the reader of the trace asks cu++filt.
inline std::string demangle(const char* symbol) { return symbol; }

inline void* driverFunction(const char* name) {
  const HMODULE driver = GetModuleHandleW(L"nvcuda.dll");
  return driver ? reinterpret_cast<void*>(GetProcAddress(driver, name)) : nullptr;
}

inline void* pythonSymbol(const char* name) {
  for (int minor = 8; minor < 30; minor++)
    if (const HMODULE python = GetModuleHandleW((L"python3" + std::to_wstring(minor) + L".dll").c_str()))
      return reinterpret_cast<void*>(GetProcAddress(python, name));
  return nullptr;
}

inline void redirectImport(HMODULE module, const char* name, void* replacement) {
  if (!module) return;
  BYTE* base = reinterpret_cast<BYTE*>(module);
  const auto* headers = reinterpret_cast<IMAGE_NT_HEADERS*>(base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  if (!imports) return;
  for (auto* library = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + imports); library->Name; library++) {
    if (!library->OriginalFirstThunk) continue;
    auto* named = reinterpret_cast<IMAGE_THUNK_DATA*>(base + library->OriginalFirstThunk);
    auto* bound = reinterpret_cast<IMAGE_THUNK_DATA*>(base + library->FirstThunk);
    for (; named->u1.AddressOfData; named++, bound++) {
      if (IMAGE_SNAP_BY_ORDINAL(named->u1.Ordinal)) continue;
      const auto* import = reinterpret_cast<IMAGE_IMPORT_BY_NAME*>(base + named->u1.AddressOfData);
      DWORD protection;
      if (strcmp(reinterpret_cast<const char*>(import->Name), name) != 0) continue;
      if (!VirtualProtect(bound, sizeof *bound, PAGE_READWRITE, &protection)) continue;
      bound->u1.Function = reinterpret_cast<ULONG_PTR>(replacement);
      VirtualProtect(bound, sizeof *bound, protection, &protection);
    }
  }
}

inline void (*exitHandler)();
inline void (*crashHandler)(const uintptr_t*, size_t);
inline LPTOP_LEVEL_EXCEPTION_FILTER previousFilter;

inline void WINAPI exitAfterHandler(UINT status) {
  exitHandler();
  ExitProcess(status);
}

// A DLL's atexit runs after the other threads are gone, when CUPTI can no longer flush. So the tracer steps in where
// the program's C runtime, static or shared, calls ExitProcess.
inline void onExit(void (*handler)()) {
  exitHandler = handler;
  for (const HMODULE module : {GetModuleHandleW(nullptr), GetModuleHandleW(L"ucrtbase.dll")})
    redirectImport(module, "ExitProcess", reinterpret_cast<void*>(exitAfterHandler));
}

inline LONG WINAPI onUnhandledException(EXCEPTION_POINTERS* exception) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(exception->ExceptionRecord->ExceptionAddress) + 1;
  crashHandler(&address, 1);
  return previousFilter ? previousFilter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

inline void onCrash(void (*handler)(const uintptr_t*, size_t)) {
  crashHandler = handler;
  previousFilter = SetUnhandledExceptionFilter(onUnhandledException);
}

// Windows ends a process without asking, so a stopped run keeps what the last periodic save wrote.
inline void onRequestToStop(void (*)()) {}
inline void endAsAsked() {}

}  // namespace warpwise
