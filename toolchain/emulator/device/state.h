// A launch while it runs: one Run, a Worker for each core, and the Blocks that a worker has started.
#pragma once
#include <set>
#include <string_view>
#include <tuple>

#include "crowds.h"
#include "json.h"
#include "lane.h"
#include "modules.h"
#include "pages.h"
#include "shared-memory.h"

namespace warpwise::device {

// Thrown through generated code: the launch ends, the thread ends, or the launch must start again on one core.
struct Abort {
  Ending ending;
};
struct Exit {};
struct NeedsOrder {};

enum class Operation : u8 { load, store, atomic };

// An address, with the object that it points into or is nearest to.
struct Spot {
  u64 address = 0;
  bool hasObject = false, isDynamic = false;
  Space space = Space::global;
  const char* name = nullptr;
  u64 allocation = 0, objectBytes = 0;
  s64 offset = 0;
};

struct Who {
  u64 block;
  u32 thread;
};

struct Findings {
  using Key = std::tuple<std::string_view, u32, u32>;
  struct Entry {
    Key key;
    Json json;
    u64 count, allocation;
  };
  std::map<Key, size_t> indices;
  std::vector<Entry> entries;
  std::set<u32> racyReads;
  // The sites of races that a __syncwarp() would not end.
  std::set<u32> racyAcrossWarps;
};

// See ordering.h.
struct Publications {
  struct OfBlock {
    u32 byAll = 0;
    std::vector<u32> byThread;
  };
  // From each time on, until the next entry's, the clock was that block's.
  std::vector<std::pair<u32, u64>> turns;
  std::unordered_map<u64, OfBlock> byBlock;

  bool hasAny() const { return !byBlock.empty(); }
};

// See unwritten.h.
struct Origin {
  enum Kind : u8 { memory, variable, absentLane };
  Kind kind;
  u32 site;
  Who who;
  Spot spot;
  u32 bytes, mask, lane;
  bool mayBePadding;
};

// See costs.h.
struct Costs {
  struct Total {
    Spot spot;
    u64 requests = 0, transactions = 0, ideal = 0;
  };
  struct Pending {
    u32 site, bytes;
    Operation operation;
    Window window;
    std::vector<u64> addresses[32];
  };
  // The site, the operation, the width, and the object's address.
  using Totals = std::map<std::tuple<u32, Operation, u32, u64>, Total>;
  Totals totals;
  std::unordered_map<u64, Pending> pending;
  std::vector<Pending*> used;
};

struct Run {
  const Launch& launch;
  const bool isParallel, isCounted;
  std::vector<u64> addresses;
  const SharedLayout sharedLayout;
  std::vector<u8> parameters;
  std::atomic<u64> nextBlock{0}, blocksDone{0};
  std::atomic<bool> isCancelled{false};

  // Only a run on one core touches the rest.
  Outcome outcome;
  Findings findings;
  Publications publications;
  std::vector<Buffer*> freedOnDevice;
  Buffer* gridWorkspace = nullptr;

  Run(const Launch& given, bool parallel, bool counted)
      : launch(given), isParallel(parallel), isCounted(counted), addresses(given.code->variableCount), sharedLayout(given, addresses) {
    for (size_t i = 0; i < addresses.size(); i++)
      if (const Buffer* buffer = launch.module->buffers[i]) addresses[i] = buffer->address;
    const u8* bytes = static_cast<const u8*>(launch.parameters);
    parameters.assign(bytes, bytes + launch.kernel->parameterBytes);
    // A vector load may reach past the last parameter.
    parameters.resize(parameters.size() + 16);
  }

  // For whatever could show in which order the blocks ran.
  void requireOrder() const {
    if (isParallel) throw NeedsOrder{};
  }
};

struct Worker {
  Run& run;
  // Each worker has its own range of times.
  u32 clock, clockEnd;
  // Every earlier time is that of a block which has ended. 0 where there are other workers.
  u32 endedBefore = 0;
  // Counts whatever a waiting thread could notice.
  u64 changes = 0;
  // Counts turns that a thread ended at a new address: it is working through an array, and not waiting.
  u64 advances = 0;
  u64 stackStart = 0;
  // The launching thread's: reports progress, and starts the other workers.
  std::function<void()> checkIn;
  // The loop or the barrier from which it checks in, or 0.
  u32 site = 0;
  Buffer* recent[256] = {};
  Pages pages;
  Crowds<1 << 13> globalCrowds;
  Crowds<1 << 16> sharedCrowds;
  u32 blocksMade = 0;
  std::vector<Origin> origins;
  Costs costs;

  Worker(Run& of, u32 firstTime, u32 lastTime) : run(of), clock(firstTime), clockEnd(lastTime), pages(of.isParallel) {}
};

struct Tidings {
  u32 acquired = 0, ofWarps[32] = {};
};

struct Block : BlockView {
  Worker& worker;
  Run& run;
  const Site* sites;
  // Tells its shared memory from that of the worker's other blocks.
  const u32 ordinal;
  u64 number = 0;
  std::vector<Lane> lanes;
  std::vector<Warp> warps;
  SharedMemory memory;
  u32 liveWarps = 0;
  // When it started, when it last got its turn, and when all its threads last met.
  u32 startedAt = 0, turnStartedAt = 0, syncedAt = 0;
  // The latest of its threads' `released` and `acquired`.
  u32 lastRelease = 0, acquired = 0;
  // Since its threads last met, some have synchronised without the others. See `part` in ordering.h.
  bool isParted = false;
  // Since then, it has parted or some word of its shared memory has had a crowd.
  bool isCrowded = false;
  // How many more accesses have their cost counted.
  s64 countsLeft = 0;
  bool isCounting = false;
  // For each barrier, the warps that have arrived.
  u32 arrivals[16] = {};
  // For each barrier of some of the warps, what those that have arrived know. Empty until one is used.
  std::vector<Tidings> tidings;
  // The first thread that ended without a `return` of its own.
  const Lane* firstFinisher = nullptr;

  explicit Block(Worker& of)
      : BlockView{},
        worker(of),
        run(of.run),
        sites(run.launch.code->sites),
        ordinal(of.blocksMade++),
        lanes(run.launch.block.count()),
        warps((lanes.size() + 31) / 32),
        memory(run.sharedLayout.extent()) {}
};

inline Dim3 indexOf(u64 number, Dim3 size) {
  return {u32(number % size.x), u32(number / size.x % size.y), u32(number / size.x / size.y)};
}

// The innermost line of the user's, for an instruction at `site`.
WW_INLINE u32 blame(const Lane& t, u32 site) { return t.site && t.block->sites[site].isLibrary ? t.site : site; }
inline bool isUsers(const Block& block, u32 site) { return !block.sites[site].isLibrary; }
inline Who whoIs(const Lane& t) { return {t.block->number, t.number}; }

}  // namespace warpwise::device
