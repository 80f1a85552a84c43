// The Python frames of the calling thread. Frameworks release the GIL around CUDA calls, and taking it here could
// deadlock, so the frames are read in place: only their own thread changes them, and that thread is in this call.
#pragma once
#include <cstdio>

#include "platform.h"
#include "record.h"

namespace warpwise {

class Python {
 public:
  // Null unless the process is a 64-bit CPython whose layout is known.
  static const Python* running() {
    static const Python* const python = find();
    return python;
  }

  // Adds three numbers for each frame, innermost first: its code, that code's file name, and its instruction.
  void addFrames(std::vector<uintptr_t>& numbers) const {
    const uintptr_t thread = isInitialised_() ? threadState_() : 0;
    uintptr_t frame = thread ? read(thread, layout_.current) : 0;
    if (frame && layout_.inCFrame >= 0) frame = read(frame, layout_.inCFrame);
    for (size_t depth = 0; frame && depth < kMaxDepth; frame = read(frame, layout_.previous), depth++) {
      // From 3.14 the low bits are tags, and from 3.13 the interpreter has frames of its own, with no code.
      const uintptr_t code = read(frame, layout_.code) & ~uintptr_t{3};
      if (code && read(code, kTypeOfObject) == codeType_)
        numbers.insert(numbers.end(), {code, read(code, layout_.fileName), instructionOffset(frame, code)});
    }
  }

  // Of frames that are still running.
  std::vector<Record> describe(const uintptr_t* numbers, const uintptr_t* end) const {
    std::vector<Record> frames;
    for (; numbers < end; numbers += 3) {
      const int line = lineAt_(numbers[0], static_cast<int>(numbers[2]));
      frames.emplace_back().text("file", utf8(numbers[1])).number("line", line > 0 ? line : 0);
    }
    return frames;
  }

 private:
  // Offsets in bytes, which CPython does not change within a minor version.
  struct Layout {
    int minor, current, inCFrame, code, previous, instruction, fileName;
  };
  static constexpr size_t kMaxDepth = 128;
  static constexpr int kTypeOfObject = 8, kSizeOfType = 32;

  template <typename Value = uintptr_t>
  static Value read(uintptr_t object, int offset) {
    return *reinterpret_cast<const Value*>(object + offset);
  }

  template <typename Symbol>
  static bool bind(Symbol& symbol, const char* name) {
    return (symbol = reinterpret_cast<Symbol>(pythonSymbol(name)));
  }

  static const Python* find() {
    static constexpr Layout kLayouts[] = {
        {8, 24, -1, 32, 24, 104, 104}, {9, 24, -1, 32, 24, 104, 104}, {10, 24, -1, 32, 24, 96, 104}, {11, 56, 8, 32, 48, 56, 112},
        {12, 56, 0, 0, 8, 56, 112},    {13, 72, -1, 0, 8, 56, 112},   {14, 72, -1, 0, 8, 56, 112}};
    const char* (*version)() = nullptr;
    int minor = 0;
    if (sizeof(void*) != 8 || !bind(version, "Py_GetVersion") || sscanf(version(), "3.%d", &minor) != 1) return nullptr;
    // Builds without a GIL have larger objects, and so had those that trace references.
    if (pythonSymbol("_Py_MergeZeroLocalRefcount") || (minor < 13 && pythonSymbol("_Py_ForgetReference"))) return nullptr;
    static Python python;
    const bool isBound = bind(python.isInitialised_, "Py_IsInitialized") && bind(python.codeType_, "PyCode_Type") &&
                         bind(python.threadState_, "PyGILState_GetThisThreadState") && bind(python.lineAt_, "PyCode_Addr2Line") &&
                         bind(python.lengthOf_, "PyUnicode_GetLength") && bind(python.characterOf_, "PyUnicode_ReadChar");
    for (const Layout& layout : kLayouts) {
      python.layout_ = layout;
      if (isBound && layout.minor == minor) return &python;
    }
    return nullptr;
  }

  uintptr_t instructionOffset(uintptr_t frame, uintptr_t code) const {
    if (layout_.minor <= 10) return read<int>(frame, layout_.instruction) * (layout_.minor == 10 ? 2 : 1);
    // The instructions follow the code object.
    return read(frame, layout_.instruction) - code - read(codeType_, kSizeOfType);
  }

  // Python's own conversion allocates, which needs the GIL.
  std::string utf8(uintptr_t text) const {
    std::string bytes;
    for (intptr_t index = 0, length = lengthOf_(text); index < length; index++) {
      const uint32_t point = characterOf_(text, index);
      const int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      bytes += static_cast<char>((following ? 0xff80 >> following : 0) | point >> 6 * following);
      for (int part = following - 1; part >= 0; part--) bytes += static_cast<char>(0x80 | (point >> 6 * part & 0x3f));
    }
    return bytes;
  }

  Layout layout_ = {};
  uintptr_t codeType_ = 0;
  int (*isInitialised_)() = nullptr;
  uintptr_t (*threadState_)() = nullptr;
  int (*lineAt_)(uintptr_t, int) = nullptr;
  intptr_t (*lengthOf_)(uintptr_t) = nullptr;
  uint32_t (*characterOf_)(uintptr_t, intptr_t) = nullptr;
};

}  // namespace warpwise
