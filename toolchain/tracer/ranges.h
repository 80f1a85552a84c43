// NVTX ranges. The tracer stands in for NVTX itself rather than asking CUPTI, because a program may open ranges before
// it starts CUDA, and so that each range has a source line. NVTX's tool interface is a fixed ABI, restated here since
// not every toolkit ships its header.
#pragma once
#include "stacks.h"

namespace warpwise::nvtx {

using ExportTableGetter = const void* (*)(uint32_t id);
using FunctionSlots = void (***)();

struct CallbackTable {
  size_t size;
  int (*getModuleFunctionTable)(int module, FunctionSlots* slots, unsigned* count);
};

struct Attributes {
  uint16_t version, size;
  uint32_t category, colorType, color, payloadType, reserved;
  uint64_t payload;
  enum : int32_t { kAscii = 1, kUnicode = 2, kRegistered = 3 } messageType;
  const void* message;
};

constexpr size_t kMaxOpenRanges = 10000;
constexpr size_t kMaxNameBytes = 256;

inline std::string textOf(const char* text) { return text ? std::string(text, strnlen(text, kMaxNameBytes)) : ""; }

inline std::string textOf(const wchar_t* wide) {
  std::string text;
  for (; wide && *wide && text.size() < kMaxNameBytes; wide++) {
    uint32_t point = static_cast<uint32_t>(*wide);
    if ((point & 0xFFFFFC00) == 0xD800 && wide[1]) point = 0x10000 + ((point & 0x3FF) << 10) + (*++wide & 0x3FF);
    const int trailing = (point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF);
    const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads[trailing] | point >> 6 * trailing);
    for (int byte = trailing - 1; byte >= 0; byte--) text += static_cast<char>(0x80 | (point >> 6 * byte & 0x3F));
  }
  return text;
}

inline std::string textOf(const Attributes* attributes) {
  if (!attributes) return "";
  if (attributes->messageType == Attributes::kUnicode) return textOf(static_cast<const wchar_t*>(attributes->message));
  const bool isNarrow = attributes->messageType == Attributes::kAscii || attributes->messageType == Attributes::kRegistered;
  return isNarrow ? textOf(static_cast<const char*>(attributes->message)) : "";
}

struct OpenRange {
  const std::string* name;
  const void* domain;
  bool isPushed;
  uint32_t thread, depth;
  StackId stack;
  uint64_t startNs;
};

// By id, so in the order of opening. Guarded by the recorder's lock.
inline std::map<uint64_t, OpenRange>& openRanges() {
  static auto* ranges = new std::map<uint64_t, OpenRange>;
  return *ranges;
}

struct Opened {
  uint64_t id;
  int depth;
};

inline Opened open(const std::string& name, const void* domain, bool isPushed) {
  static uint64_t lastId = 0;
  const StackId stack = currentStack();
  Guard guard(recorder().lock);
  if (openRanges().size() == kMaxOpenRanges) {
    openRanges().erase(openRanges().begin());
    recorder().timeline.lose(1);
  }
  uint32_t depth = 0;
  for (auto range = openRanges().rbegin(); range != openRanges().rend() && depth == 0; ++range)
    if (range->second.thread == threadNumber()) depth = range->second.depth + 1;
  const std::string* lasting = recorder().timeline.intern(name.c_str());
  openRanges()[++lastId] = {lasting, domain, isPushed, threadNumber(), depth, stack, recorder().now()};
  return {lastId, static_cast<int>(depth)};
}

// The caller holds the recorder's lock.
inline void close(uint64_t id) {
  const auto found = openRanges().find(id);
  if (found == openRanges().end()) return;
  const OpenRange& range = found->second;
  Timeline& timeline = recorder().timeline;
  const auto describe = [&] { return Record("range").text("name", *range.name).number("depth", range.depth).number("stack", range.stack); };
  const OperationKey key = {kRange, reinterpret_cast<uintptr_t>(range.name), range.depth, range.stack};
  timeline.addEvent(key, describe, timeline.row(RowKind::ranges, range.thread), range.startNs, recorder().now());
  openRanges().erase(found);
}

// A range that is still open when the program ends lasted until then.
inline void closeAll() {
  Guard guard(recorder().lock);
  while (!openRanges().empty()) close(openRanges().begin()->first);
}

inline int popIn(const void* domain) {
  Guard guard(recorder().lock);
  for (auto entry = openRanges().rbegin(); entry != openRanges().rend(); ++entry) {
    const OpenRange range = entry->second;
    if (!range.isPushed || range.thread != threadNumber() || range.domain != domain) continue;
    close(entry->first);
    return static_cast<int>(range.depth);
  }
  return -1;
}

inline void endIn(const void*, uint64_t id) {
  Guard guard(recorder().lock);
  close(id);
}

inline int pushIn(const void* domain, const Attributes* name) { return open(textOf(name), domain, true).depth; }
inline uint64_t startIn(const void* domain, const Attributes* name) { return open(textOf(name), domain, false).id; }
inline int pop() { return popIn(nullptr); }
inline void end(uint64_t id) { endIn(nullptr, id); }

template <typename Name>
int push(const Name* name) {
  return open(textOf(name), nullptr, true).depth;
}

template <typename Name>
uint64_t start(const Name* name) {
  return open(textOf(name), nullptr, false).id;
}

// The handle of a domain or of a registered string is its text.
template <typename Character>
const void* handleOf(const Character* text) {
  Guard guard(recorder().lock);
  return recorder().timeline.intern(textOf(text).c_str())->c_str();
}

template <typename Character>
const void* registerString(const void*, const Character* text) {
  return handleOf(text);
}

inline bool attach(ExportTableGetter getExportTable) {
  enum { kCallbacksTable = 1, kCore = 1, kCore2 = 5 };
  const auto* table = static_cast<const CallbackTable*>(getExportTable(kCallbacksTable));
  if (!table) return false;
  // `functions` fill the module's slots from `id` on, in the order of NvtxCallbackIdCore and NvtxCallbackIdCore2.
  const auto install = [&](int module, unsigned id, auto... functions) {
    FunctionSlots slots = nullptr;
    unsigned count = 0;
    if (table->getModuleFunctionTable(module, &slots, &count) && id + sizeof...(functions) <= count)
      ((*slots[id++] = reinterpret_cast<void (*)()>(functions)), ...);
  };
  install(kCore, 4, start<Attributes>, start<char>, start<wchar_t>, end, push<Attributes>, push<char>, push<wchar_t>, pop);
  install(kCore2, 2, startIn, endIn, pushIn, popIn);
  install(kCore2, 10, registerString<char>, registerString<wchar_t>, handleOf<char>, handleOf<wchar_t>);
  return true;
}

}  // namespace warpwise::nvtx
