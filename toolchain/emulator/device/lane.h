// A thread, as the runtime sees it. Each method is defined in the file of the check or service that it belongs to.
#pragma once
#include <vector>

#include "thread.h"

namespace warpwise::device {

struct Block;
struct Warp;

// Read when it was issued, and written when it is waited for.
struct PendingCopy {
  u64 to;
  const Access* store;
  u32 site, group;
  Blob<16> data;
};

struct Lane final : Thread {
  Block* block = nullptr;
  Warp* warp = nullptr;

  // It has seen what others had released by `acquired`, and has released to its block what it did before `released`.
  u32 acquired = 0, released = 0;
  // A bit for each line at which it has reached memory since the last barrier, by the site's low bits.
  u64 sitesPassed = 0;

  // What it waits at, and with what.
  u32 waitSite = 0;
  Barrier barrier{};
  u32 barrierId = 0, barrierThreads = 0;
  WarpOperation operation{};
  u32 mask = 0, shadow = 0, b = 0, c = 0;
  u64 value = 0;
  const MatrixOperation* matrix = nullptr;
  const Access* matrixAccess = nullptr;
  // Its last atomic or volatile access.
  u64 polledAddress = 0, polledLastTurn = 0;
  u32 polledBytes = 0;
  bool hasAskedForGrid = false;

  std::vector<u8> savedStorage, localStorage;
  std::vector<LocalObject> objects;
  std::vector<PendingCopy> copies;
  u32 copyGroups = 0;
  u32 fragmentStorage[kFragmentWords] = {};

  u32 bit() const { return 1u << number % 32; }
  void passSite(u32 passed) { sitesPassed |= u64(1) << passed % 64; }

  u64 load1(u64, const Access&) override;
  u64 load2(u64, const Access&) override;
  u64 load4(u64, const Access&) override;
  u64 load8(u64, const Access&) override;
  void store1(u64, const Access&, u64, u32) override;
  void store2(u64, const Access&, u64, u32) override;
  void store4(u64, const Access&, u64, u32) override;
  void store8(u64, const Access&, u64, u32) override;
  void loadVector(u64, const Access&, u8*, u8*) override;
  void storeVector(u64, const Access&, const u8*, const u8*) override;
  u64 atomic(u64, const Access&, AtomicUpdate, u64, u64) override;
  bool isConstant(u64) override;
  void fence(Scope) override;
  void copyAsync(u64, const Access&, u64, const Access&, u32) override;
  void commitCopies() override;
  void awaitCopies(u32) override;
  void sample(u64, const Access&, const Sampling&, const u32*, u32*) override;
  u32 measureImage(u64, u32, u32) override;
  u64 surfaceAddress(u64, const Access&, Geometry, Outside, const s32*) override;
  Frame enter(const LocalObject*, u32, u32) override;
  void checkDepth(u32) override;
  void growSaved() override;
  void keepLooping(u32) override;
  u32 unwrittenRegister(u32) override;
  u32 unwrittenLocal(u32, const Access&) override;
  void useUnwritten(u32, u32, Use) override;
  void arrive(Barrier, u32, u32, bool) override;
  void meet(WarpOperation, u32, u32, u64, u32, u32, u32) override;
  void meetForMatrix(const MatrixOperation&, const Access&, u64, u32) override;
  void converge() override;
  void spin(u32) override;
  u64 special(Special) override;
  double roundDirected(Arithmetic, Rounding, double, double, double) override;
  u32 print(u32, u64, u64) override;
  u64 allocate(u64) override;
  void free(u32, u64) override;
  void failAssertion(u32, u64, u64, u32, u64) override;
  void stop(Stop, u32, const char*) override;
};

// Calls `visit` with the number of each bit that is set.
template <typename Visit>
WW_INLINE void forBits(u32 bits, Visit visit) {
  for (; bits; bits &= bits - 1) visit(lowestBit(bits));
}

struct Warp {
  Lane* lanes = nullptr;
  // Each live lane is in one of the other sets, unless it is running.
  u32 live = 0, ready = 0, meeting = 0, converging = 0, spinning = 0, atBarrier = 0;
  // A bit for each barrier that its lanes wait at; the calls that led the first of them there; whether others differ.
  u32 barrierIds = 0;
  u64 barrierPath = 0;
  bool isSplit = false;
  // Its lanes are counted in at their barrier.
  bool hasArrived = false;
  bool hasWaitedForSpinners = false;
  // When all its lanes last met, and, for each lane, up to when it knows what each other did.
  u32 syncedAt = 0;
  u32 known[32][32] = {};
  // From barriers of some of the warps: up to when it knows what each did, and up to when a fence has passed on its own.
  u32 knownOfWarps[32] = {}, released = 0;
};

}  // namespace warpwise::device
