// Runs a worker's share of the grid. Blocks run one after another; a block that waits for memory lets others start.
#pragma once
#include "blocks.h"

namespace warpwise::device {

class GridScheduler {
 public:
  explicit GridScheduler(Worker& worker) : worker_(worker), run_(worker.run), total_(run_.launch.grid.count()) {}

  void run() {
    const char here = 0;
    worker_.stackStart = reinterpret_cast<u64>(&here);
    while (startNext() || !waiting_.empty()) {
      const u64 before = worker_.changes;
      // Going round them all for each new block would take the square of their number.
      if (hasRoom() && waiting_.size() != nextRound_) continue;
      nextRound_ = 2 * waiting_.size();
      for (auto& block : waiting_)
        if (advance(*block)) spare_.push_back(std::move(block));
      waiting_.erase(std::remove(waiting_.begin(), waiting_.end(), nullptr), waiting_.end());
      if (waiting_.size() < nextRound_ / 2 || waiting_.empty()) nextRound_ = waiting_.size() + 1;
      if (worker_.changes != before || hasRoom() || waiting_.empty()) idleTurns_ = 0;
      else checkForHang();
    }
  }

 private:
  // About as many threads as a large GPU holds at once.
  static constexpr u64 kResidentThreads = 1 << 18, kResidentBlocks = 4096;
  static constexpr u32 kTurnsInARow = 1024;
  // For loops that count their rounds, and so never come back to the same state.
  static constexpr u64 kIdleThreadTurns = 1 << 22, kIdleRounds = 1 << 10;

  bool hasRoom() const {
    const bool isFull = waiting_.size() >= kResidentBlocks || waiting_.size() * run_.launch.block.count() >= kResidentThreads;
    return run_.nextBlock < total_ && (run_.launch.isCooperative || !isFull);
  }

  bool startNext() {
    const u64 number = hasRoom() ? run_.nextBlock++ : total_;
    if (number >= total_) return false;
    if (spare_.empty()) spare_.push_back(makeBlock(worker_));
    startBlock(*spare_.back(), number);
    if (!run_.isParallel && waiting_.empty()) worker_.endedBefore = spare_.back()->startedAt;
    if (advance(*spare_.back())) return true;
    waiting_.push_back(std::move(spare_.back()));
    spare_.pop_back();
    return true;
  }

  // Gives a block turns while it gets somewhere, and says whether it has ended.
  bool advance(Block& block) {
    for (u32 turn = 0; turn < kTurnsInARow; turn++) {
      const u64 before = worker_.changes + worker_.advances;
      startTurn(block);
      if (runTurn(block)) {
        run_.blocksDone++;
        worker_.checkIn();
        return true;
      }
      if (worker_.changes + worker_.advances == before) break;
    }
    return false;
  }

  void checkForHang() {
    u64 fingerprint = 0;
    for (const auto& block : waiting_) fingerprint += fingerprintOf(*block);
    const bool isSame = idleTurns_ > 0 && fingerprint == fingerprint_;
    fingerprint_ = fingerprint;
    repeats_ = isSame ? repeats_ + 1 : 0;
    if (std::exchange(advances_, worker_.advances) != worker_.advances) idleTurns_ = 0;
    idleTurns_ += std::min<u64>(waiting_.size() * run_.launch.block.count(), kIdleThreadTurns / kIdleRounds);
    if (repeats_ < 2 && idleTurns_ < kIdleThreadTurns) return;
    run_.requireOrder();
    idleTurns_ = 0;
    if (run_.launch.onStall && letOthersRun()) return;
    std::vector<const Block*> blocks;
    for (const auto& block : waiting_) blocks.push_back(block.get());
    reportHang(blocks);
  }

  // Other launches may stamp the same pages meanwhile, and the host may free memory.
  bool letOthersRun() {
    addTouches(worker_.pages.used(), run_.launch.code->sites, run_.outcome.touches);
    worker_.pages.clear();
    worker_.globalCrowds.clear();
    std::fill(std::begin(worker_.recent), std::end(worker_.recent), nullptr);
    return run_.launch.onStall();
  }

  Worker& worker_;
  Run& run_;
  const u64 total_;
  Blocks waiting_, spare_;
  size_t nextRound_ = 1;
  u64 fingerprint_ = 0, repeats_ = 0, idleTurns_ = 0, advances_ = 0;
};

}  // namespace warpwise::device
