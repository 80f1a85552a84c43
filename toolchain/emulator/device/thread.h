// One CUDA thread, as generated code sees it. The runtime is reached through virtual calls, so nothing is linked.
//
// Waiting: a function saves its live registers and returns with `isWaiting` set, and so do its callers. To go on, the
// kernel is called again, and each function restores its registers and calls the next. A function's room in `saved`
// starts at its `base`, just after its caller's, and keeps its content from one wait to the next.
//
// Shadows: each register and each byte of local or shared memory has one. It is 0 where the value is known, and
// otherwise says where the value came from (see unwritten.h).
#pragma once
#include "collectives.h"
#include "floats.h"
#include "module.h"

namespace warpwise {

// A generic address has its window in the top 16 bits; 0 is global memory. Each base is in the middle of its window.
enum Window : u32 { globalWindow, sharedWindow, localWindow, parameterWindow, functionWindow };
constexpr u64 baseOf(Window window) { return u64(window) << 48 | u64(1) << 47; }
inline Window windowOf(u64 address) { return address >> 48 > functionWindow ? globalWindow : Window(address >> 48); }
// Local objects lie 16 MB apart, so no index leads from one to another.
constexpr u32 kLocalObjectBits = 24;
inline u64 localAddress(u32 object) { return baseOf(localWindow) + (u64(object) << kLocalObjectBits); }
// Cooperative groups keep their scratch space here.
constexpr u32 kReservedSharedOffset = 1024, kReservedSharedBytes = 1024;

constexpr u32 kNeverWritten = 255;
inline u32 either(u32 a, u32 b) { return WW_RARELY(a) ? a : b; }
inline u32 both(u32 a, u32 b) { return b ? a : 0; }
// Any integer times a known 0 is known. A float is not, as it may be NaN.
inline u32 shadowOfProduct(u64 a, u32 ofA, u64 b, u32 ofB) {
  return WW_RARELY(ofA | ofB) && (a || ofA) && (b || ofB) ? either(ofA, ofB) : 0;
}

struct Loaded {
  u64 value;
  u32 shadow;
};

// A struct that is passed or returned, or a vector on its way to or from memory.
template <u32 size>
struct Blob {
  u8 bytes[size], shadows[size];
};

template <typename T>
inline void setShadows(u8* shadows, u32 shadow) {
  poke(shadows, Unsigned<sizeof(T)>(shadow * 0x0101010101010101ull));
}
// A value that is partly written, such as a field with its padding, counts as known.
template <typename T>
inline u32 shadowOf(const u8* shadows) {
  for (u32 i = 0; i < sizeof(T); i++)
    if (!shadows[i]) return 0;
  return shadows[0];
}

template <typename T, u32 size>
inline void put(Blob<size>& blob, u32 offset, T value, u32 shadow) {
  poke(blob.bytes + offset, value);
  setShadows<T>(blob.shadows + offset, shadow);
}

struct LocalObject {
  u32 offset, bytes;
};

struct Frame {
  u32 firstObject, offset;
};

enum class Use : u8 { branch, address, store, atomic, print };
enum class Scope : u8 { block, device };
enum class Stop : u8 { exit, trap, notEmulated, badFunctionPointer };
enum class Special : u8 { clock, gridWorkspace, dynamicSharedBytes, totalSharedBytes };
enum class Arithmetic : u8 { add, multiply, fma, divide, sqrt };
using AtomicUpdate = u64 (*)(u64 old, u64 b, u64 c);

struct SharedView {
  u8* bytes;
  // For each word, the time at which any thread could read it with nothing to check or record.
  u32* settledAt;
  u64 words;
  u32 now;
};

struct BlockView : SharedView {
  Dim3 index, size, gridSize;
  const u8* parameters;
  // Of each variable of the module, in its own space.
  const u64* addresses;
};

struct Thread {
  const BlockView* view;
  Dim3 index;
  u32 number;
  // The user's line that called the library code which is running; 0 if there is none.
  u32 site;
  bool isWaiting;
  // It left by a `return` of its own, and not by passing round the rest of the kernel.
  bool hasReturnedEarly;
  // Rounds of loops that may be waiting for another thread.
  u32 polls;
  u32 carry;
  // Of what `load1` to `load8` last gave. With a struct for a result, they could not end in a jump.
  u32 loadedShadow;

  u8* saved;
  u32 savedBytes, savedCapacity;
  // Of the calls down to where it waits: a hash, and a number that sorts by place in the code.
  u64 path, position;

  u8 *local, *localShadows;
  u32 objectCount, localBytes;

  // What a barrier or a warp operation gave.
  u64 result;
  u32 resultShadow;
  bool resultFlag;
  u32* fragments;

  virtual u64 load1(u64 address, const Access&) = 0;
  virtual u64 load2(u64 address, const Access&) = 0;
  virtual u64 load4(u64 address, const Access&) = 0;
  virtual u64 load8(u64 address, const Access&) = 0;
  virtual void store1(u64 address, const Access&, u64 value, u32 shadow) = 0;
  virtual void store2(u64 address, const Access&, u64 value, u32 shadow) = 0;
  virtual void store4(u64 address, const Access&, u64 value, u32 shadow) = 0;
  virtual void store8(u64 address, const Access&, u64 value, u32 shadow) = 0;
  virtual void loadVector(u64 address, const Access&, u8* bytes, u8* shadows) = 0;
  virtual void storeVector(u64 address, const Access&, const u8* bytes, const u8* shadows) = 0;
  virtual u64 atomic(u64 address, const Access&, AtomicUpdate, u64 b, u64 c) = 0;
  virtual bool isConstant(u64 address) = 0;
  virtual void fence(Scope) = 0;
  virtual void copyAsync(u64 to, const Access& store, u64 from, const Access& load, u32 bytesToRead) = 0;
  virtual void commitCopies() = 0;
  virtual void awaitCopies(u32 groupsLeft) = 0;
  virtual void sample(u64 texture, const Access&, const Sampling&, const u32* coordinates, u32* texel) = 0;
  virtual u32 measureImage(u64 texture, u32 site, u32 axis) = 0;
  // 0 where the coordinates are outside, and the access is to be left out.
  virtual u64 surfaceAddress(u64 surface, const Access&, Geometry, Outside, const s32* coordinates) = 0;

  virtual Frame enter(const LocalObject* objects, u32 count, u32 site) = 0;
  virtual void checkDepth(u32 site) = 0;
  virtual void growSaved() = 0;
  // Now and then in a long loop, so that it can be stopped.
  virtual void keepLooping(u32 site) = 0;

  virtual u32 unwrittenRegister(u32 site) = 0;
  virtual u32 unwrittenLocal(u32 offset, const Access&) = 0;
  virtual void useUnwritten(u32 shadow, u32 site, Use) = 0;

  // The thread must wait after each of these.
  virtual void arrive(Barrier, u32 id, u32 threads, bool vote) = 0;
  virtual void meet(WarpOperation, u32 site, u32 mask, u64 value, u32 shadow, u32 b, u32 c) = 0;
  virtual void meetForMatrix(const MatrixOperation&, const Access&, u64 address, u32 stride) = 0;
  virtual void converge() = 0;
  virtual void spin(u32 site) = 0;

  virtual u64 special(Special) = 0;
  virtual double roundDirected(Arithmetic, Rounding, double a, double b, double c) = 0;
  virtual u32 print(u32 site, u64 format, u64 arguments) = 0;
  virtual u64 allocate(u64 bytes) = 0;
  virtual void free(u32 site, u64 address) = 0;
  // The thread does not go on after these.
  virtual void failAssertion(u32 site, u64 condition, u64 file, u32 line, u64 function) = 0;
  virtual void stop(Stop, u32 site, const char* name) = 0;

  void leave(Frame frame) {
    objectCount = frame.firstObject;
    localBytes = frame.offset;
  }

  // Gives the room for the registers of a function that waits at its `point`-th place.
  WW_INLINE u8* wait(u32 base, u32 bytes, u32 point, u32 function) {
    isWaiting = true;
    savedBytes = base + bytes;
    if (WW_RARELY(savedBytes > savedCapacity)) growSaved();
    path = position = 0;
    return waitForCallee(base, point, function);
  }
  WW_INLINE u8* waitForCallee(u32 base, u32 point, u32 function) {
    path = (path + function) * 0x9e3779b97f4a7c15ull + point;
    position = position >> 12 | u64(point) << 52;
    u8* const room = saved + base;
    poke(room, point);
    return room;
  }
  u32 savedPoint(u32 base) const { return peek<u32>(saved + base); }

 protected:
  ~Thread() = default;
};

template <typename T>
WW_INLINE T load(Thread* t, u64 address, const Access& access, u32& shadow) {
  constexpr u32 bytes = sizeof(T);
  const auto bits = Unsigned<bytes>(bytes == 1   ? t->load1(address, access)
                                    : bytes == 2 ? t->load2(address, access)
                                    : bytes == 4 ? t->load4(address, access)
                                                 : t->load8(address, access));
  shadow = t->loadedShadow;
  return peek<T>(&bits);
}

// Most loads of a tiled kernel read a word of shared memory that another thread has read since the last barrier.
template <typename T>
WW_INLINE T load(Thread* t, const SharedView& shared, u64 address, const Access& access, u32& shadow) {
  // Turned right, an offset that is not aligned is far out of range, so one comparison tests both.
  constexpr u32 bytes = sizeof(T), shift = bytes == 8 ? 3 : bytes / 2;
  const u64 offset = address - baseOf(sharedWindow), index = offset >> shift | offset << (64 - shift) % 64;
  const u32* settledAt = shared.settledAt;
  if (WW_RARELY(index >= (bytes == 4 ? shared.words : shared.words * 4 / bytes) || settledAt[bytes < 4 ? index * bytes / 4 : index * (bytes / 4)] != shared.now ||
                (bytes == 8 && settledAt[index * 2 + 1] != shared.now)))
    return load<T>(t, address, access, shadow);
  shadow = 0;
  return reinterpret_cast<const T*>(shared.bytes)[index];
}

// At a fixed place in the function's own frame.
template <u32 bytes>
inline Loaded loadLocal(Thread* t, u32 offset, const Access& access) {
  const bool isKnown = !peek<Unsigned<bytes>>(t->localShadows + offset);
  return {peek<Unsigned<bytes>>(t->local + offset), isKnown ? 0 : t->unwrittenLocal(offset, access)};
}

template <typename T>
inline void storeLocal(Thread* t, u32 offset, T value, u32 shadow) {
  poke(t->local + offset, value);
  setShadows<T>(t->localShadows + offset, shadow);
}

template <u32 size>
inline void storeLocal(Thread* t, u32 offset, const Blob<size>& blob) {
  for (u32 i = 0; i < size; i++) storeLocal(t, offset + i, blob.bytes[i], blob.shadows[i]);
}

}  // namespace warpwise
