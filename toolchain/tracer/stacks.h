// Names the current call stack. Unwinding costs about as much as a launch does, so each thread remembers where on its
// stack the return addresses of a known stack lay: while they are all still there, the stack is that one again.
#pragma once
#include <unordered_map>

#include "python.h"
#include "recorder.h"

namespace warpwise {

struct KnownStack {
  Backtrace backtrace;
  StackId id;

  bool isCurrent() const {
    for (size_t frame = 0; frame < backtrace.slots.size(); frame++)
      if (*backtrace.slots[frame] != backtrace.returnAddresses[frame]) return false;
    return true;
  }
};

WARPWISE_NOINLINE inline StackId nativeStack() {
  constexpr size_t kMaxAtOneDepth = 64;
  // A pointer, since a thread's objects are destroyed before the program's globals, whose destructors may call CUDA.
  thread_local auto* byDepth = new std::unordered_map<const void*, std::vector<KnownStack>>;
  thread_local std::pair<const void*, std::vector<KnownStack>*> latest;
  const char depth = 0;
  if (latest.first != &depth) latest = {&depth, &(*byDepth)[&depth]};
  std::vector<KnownStack>& known = *latest.second;
  for (const KnownStack& stack : known)
    if (stack.isCurrent()) return stack.id;

  Backtrace backtrace = captureBacktrace();
  Guard guard(recorder().lock);
  const StackId id = recorder().timeline.stack(backtrace.returnAddresses);
  if (known.size() == kMaxAtOneDepth) known.clear();
  if (id && !backtrace.slots.empty()) known.push_back({std::move(backtrace), id});
  return id;
}

// The caller must not hold the recorder's lock.
inline StackId currentStack() {
  const StackId native = nativeStack();
  const Python* python = Python::running();
  if (!python) return native;
  thread_local auto* key = new std::vector<uintptr_t>;
  key->assign(1, native);
  python->addFrames(*key);
  if (key->size() == 1) return native;
  Guard guard(recorder().lock);
  return recorder().timeline.scriptStack(*key, [&] { return python->describe(key->data() + 1, key->data() + key->size()); });
}

}  // namespace warpwise
