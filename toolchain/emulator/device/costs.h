// Sectors and wavefronts, from the addresses of a sample of the blocks. The n-th time that each lane of a warp runs
// an instruction, since the last barrier, is taken as one request.
#pragma once
#include "races.h"

namespace warpwise::device {

constexpr u64 kBlocksCounted = 8;
constexpr s64 kAccessesCountedPerBlock = 100000;
constexpr size_t kRequestsCountedPerStretch = 64;

// A kernel's first launches are counted, and then ever fewer.
inline bool isLaunchCounted(u64 launch) { return launch <= 4 || (launch & (launch - 1)) == 0; }

// Spread over the grid, by a step that is odd so as not to stay in one column.
inline bool isBlockCounted(const Run& run, u64 block) { return run.isCounted && block % (run.launch.grid.count() / kBlocksCounted | 1) == 0; }

WW_NOINLINE inline void countAccess(const Visit& visit) {
  Lane& t = visit.t;
  const u32 site = blame(t, visit.access.site);
  if (!isUsers(*t.block, site) || (visit.place.buffer && visit.place.buffer->memory == Memory::constant)) return;
  const bool isHalf = visit.access.flags & Access::halfOfPair;
  if (isHalf && visit.address % 8) return;
  Costs& costs = t.block->worker.costs;
  Costs::Pending& pending = costs.pending[u64(&visit.access - t.block->run.launch.code->accesses) << 17 | site << 1 | visit.place.window];
  if (!pending.bytes) {
    pending.site = site, pending.bytes = isHalf ? 8 : visit.bytes, pending.operation = visit.operation, pending.window = visit.place.window;
    costs.used.push_back(&pending);
  }
  std::vector<u64>& addresses = pending.addresses[t.number % 32];
  if (addresses.size() < kRequestsCountedPerStretch) addresses.push_back(visit.address);
  t.block->countsLeft--;
}

// By lane; 0 where a lane takes no part.
using Request = u64[32];

// The distinct units of `unit` bytes that some of the lanes touch.
inline std::vector<u64> unitsOf(const Request& request, u32 first, u32 lanes, u32 bytes, u32 unit) {
  std::vector<u64> units;
  for (u32 lane = first; lane < first + lanes; lane++)
    for (u32 at = 0; request[lane] && at < bytes; at += unit) units.push_back((request[lane] + at) / unit);
  std::sort(units.begin(), units.end());
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

inline void addSectors(const Request& request, u32 bytes, Costs::Total& total) {
  total.transactions += unitsOf(request, 0, 32, bytes, 32).size();
  total.ideal += (unitsOf(request, 0, 32, bytes, bytes).size() * bytes + 31) / 32;
}

inline bool readsInPairs(const Request& request, u32 partner) {
  for (u32 lane = 0; lane < 32; lane++)
    if (request[lane] && request[lane ^ partner] && request[lane] != request[lane ^ partner]) return false;
  return true;
}

// Wide accesses are served a half or a quarter of the warp at a time; twice that where lanes share in pairs.
inline void addWavefronts(const Request& request, u32 bytes, Costs::Total& total) {
  u32 lanes = bytes <= 4 ? 32 : 128 / bytes;
  if (lanes < 32 && (readsInPairs(request, 1) || readsInPairs(request, 2))) lanes *= 2;
  for (u32 first = 0; first < 32; first += lanes) {
    u32 wordsInBank[32] = {}, most = 0;
    for (const u64 word : unitsOf(request, first, lanes, bytes, 4)) most = std::max(most, ++wordsInBank[word % 32]);
    total.transactions += most;
    total.ideal += most > 0;
  }
}

// After a warp has had its turn.
inline void finishRequests(Block& block) {
  Costs& costs = block.worker.costs;
  for (Costs::Pending* pending : costs.used) {
    for (size_t n = 0;; n++) {
      Request request;
      u64 any = 0;
      for (u32 lane = 32; lane--;) {
        request[lane] = n < pending->addresses[lane].size() ? pending->addresses[lane][n] : 0;
        if (request[lane]) any = request[lane];
      }
      if (!any) break;
      Spot spot = spotOf(block.lanes[0], any);
      spot.address -= u64(spot.offset), spot.offset = 0;
      Costs::Total& total = costs.totals[{pending->site, pending->operation, pending->bytes, spot.address}];
      total.spot = spot;
      total.requests++;
      (pending->window == sharedWindow ? addWavefronts : addSectors)(request, pending->bytes, total);
    }
    for (auto& addresses : pending->addresses) addresses.clear();
    pending->bytes = 0;
  }
  costs.used.clear();
  block.isCounting = block.countsLeft > 0;
}

// For accesses that the hardware does not make lane by lane.
class Uncounted {
 public:
  explicit Uncounted(Block& block) : block_(block), was_(block.isCounting) { block.isCounting = false; }
  ~Uncounted() { block_.isCounting = was_; }

 private:
  Block& block_;
  const bool was_;
};

WW_COLD inline void addCounts(Run& run, const std::deque<Worker>& workers) {
  Costs::Totals sums;
  for (const Worker& worker : workers)
    for (const auto& [key, total] : worker.costs.totals) {
      Costs::Total& sum = sums[key];
      sum = {total.spot, sum.requests + total.requests, sum.transactions + total.transactions, sum.ideal + total.ideal};
    }
  for (const auto& [key, sum] : sums) {
    Json json;
    json.object("place", placeJson(run, std::get<0>(key))).text("space", sum.spot.space == Space::shared ? "shared" : "global");
    json.text("operation", nameOf(std::get<1>(key))).number("bytes", std::get<2>(key)).object("object", objectJson(run, sum.spot));
    json.number("requests", s64(sum.requests)).number("transactions", s64(sum.transactions)).number("ideal", s64(sum.ideal));
    run.outcome.counts.push_back(json.str());
  }
}

}  // namespace warpwise::device
