// The stamps that one worker has put on global memory. They tell what a launch touched, and let it be undone.
#pragma once
#include <mutex>

#include "arena.h"
#include "bits.h"

namespace warpwise::device {

// Slabs go back here after a launch, as fresh pages from the system cost more than a short kernel does.
class Slabs {
 public:
  static constexpr u64 kCells = 1 << 16;
  using Slab = Zeroed<StampCell>;

  static Slab take() {
    const std::lock_guard<std::mutex> lock(instance().mutex_);
    auto& spare = instance().spare_;
    if (spare.empty()) return zeroed<StampCell>(kCells);
    Slab slab = std::move(spare.back());
    spare.pop_back();
    return slab;
  }

  static void give(Slab slab) {
    const std::lock_guard<std::mutex> lock(instance().mutex_);
    if (instance().spare_.size() < kMostSpare) instance().spare_.push_back(std::move(slab));
  }

 private:
  static constexpr size_t kMostSpare = 256;
  static Slabs& instance() {
    static Slabs& slabs = *new Slabs;
    return slabs;
  }
  std::mutex mutex_;
  std::vector<Slab> spare_;
};

// A stamp tells only of its own access's bytes. So a page's stamps are followed by four bits for each word, which
// gather the bytes that were touched wherever an access was narrower than the word.
constexpr u64 kWordsPerPartsCell = 16, kPageCells = Page::kWords + Page::kWords / kWordsPerPartsCell;

inline u32 partsOf(const StampCell* stamps, u64 word) {
  return stamps[Page::kWords + word / kWordsPerPartsCell].load() >> word % kWordsPerPartsCell * 4 & 15;
}

inline void addParts(StampCell* stamps, u64 word, u32 bytes) {
  if (!(bytes & ~partsOf(stamps, word))) return;
  stamps[Page::kWords + word / kWordsPerPartsCell].fetch_or(u64(bytes) << word % kWordsPerPartsCell * 4);
}

class Pages {
 public:
  struct Used {
    Buffer* buffer;
    u64 index;
    bool isWritten;
    StampCell* stamps;

    u64 start() const { return index * Page::kBytes; }
    u64 bytes() const { return std::min(Page::kBytes, buffer->bytes - start()); }
    // The page's bytes and their written flags, as they were before the launch.
    u8* backup() const { return reinterpret_cast<u8*>(stamps + kPageCells); }
  };

  explicit Pages(bool keepsBackups) : keepsBackups_(keepsBackups) {}
  Pages(const Pages&) = delete;
  ~Pages() { clear(); }

  const std::vector<Used>& used() const { return used_; }

  WW_NOINLINE StampCell* add(Buffer& buffer, u64 index, bool isWritten) {
    const bool backsUp = isWritten && keepsBackups_;
    const Used page{&buffer, index, isWritten, take(kPageCells + kSkew + (backsUp ? 2 * Page::kBytes / sizeof(StampCell) : 0))};
    std::memset(static_cast<void*>(page.stamps), 0, kPageCells * sizeof(StampCell));
    if (backsUp) std::memcpy(page.backup(), buffer.data + page.start(), page.bytes());
    if (backsUp && buffer.written) std::memcpy(page.backup() + Page::kBytes, &buffer.written[page.start()], page.bytes());
    used_.push_back(page);
    // Nobody writes to the page before this succeeds, so the winner's backup is whole.
    StampCell* others = nullptr;
    if (slotOf(page).compare_exchange_strong(others, page.stamps)) return page.stamps;
    used_.pop_back();
    return others;
  }

  void undo() const {
    for (const Used& page : used_) {
      if (!page.isWritten) continue;
      std::memcpy(page.buffer->data + page.start(), page.backup(), page.bytes());
      if (page.buffer->written) std::memcpy(&page.buffer->written[page.start()], page.backup() + Page::kBytes, page.bytes());
    }
  }

  void clear() {
    for (const Used& page : used_) {
      slotOf(page).store(nullptr, std::memory_order_relaxed);
      page.buffer->pages[page.index].lastingReads.store(0, std::memory_order_relaxed);
      page.buffer->pages[page.index].isCrowded.store(false, std::memory_order_relaxed);
    }
    for (auto& slab : slabs_) Slabs::give(std::move(slab));
    used_.clear(), slabs_.clear();
    taken_ = Slabs::kCells;
  }

 private:
  // A cache line, so that the stamps of a matrix's column do not all fall in one set of the cache.
  static constexpr u64 kSkew = kCacheLine / sizeof(StampCell);

  static std::atomic<StampCell*>& slotOf(const Used& page) {
    Page& stamps = page.buffer->pages[page.index];
    return page.isWritten ? stamps.writes : stamps.reads;
  }

  StampCell* take(u64 cells) {
    if (taken_ + cells > Slabs::kCells) slabs_.push_back(Slabs::take()), taken_ = 0;
    return &slabs_.back()[(taken_ += cells) - cells];
  }

  const bool keepsBackups_;
  std::vector<Used> used_;
  std::vector<Slabs::Slab> slabs_;
  u64 taken_ = Slabs::kCells;
};

inline void addTouches(std::vector<Pages::Used> pages, const Site* sites, std::vector<Touch>& touches) {
  const auto order = [](const Pages::Used& page) { return std::make_tuple(page.buffer->id, page.isWritten, page.index); };
  std::sort(pages.begin(), pages.end(), [&](const auto& a, const auto& b) { return order(a) < order(b); });
  for (const Pages::Used& page : pages) {
    const auto stampOf = [&](u64 word) { return Stamp{page.stamps[word].load(std::memory_order_relaxed)}; };
    const auto bytesOf = [&](u64 word) { return stampOf(word).bytes() | partsOf(page.stamps, word); };
    for (u64 first = 0, last; first < Page::kWords; first = last) {
      const Stamp stamp = stampOf(first);
      last = first + 1;
      if (!stamp.bits) continue;
      const Touch::Kind kind = stamp.isStrong() ? Touch::atomic : page.isWritten ? Touch::write : Touch::read;
      const auto add = [&](u64 begin, u64 bytes) {
        Touch* before = touches.empty() ? nullptr : &touches.back();
        if (before && before->end == begin && before->kind == kind && before->allocation == page.buffer->id) before->end += bytes;
        else touches.push_back({page.buffer->id, begin, begin + bytes, kind, &sites[stamp.site()]});
      };
      const u64 start = page.start() + first * 4;
      if (const u32 bytes = bytesOf(first); bytes != 15) {
        for (u32 rest = bytes; rest; rest &= rest - 1) add(start + lowestBit(rest), 1);
        continue;
      }
      while (last < Page::kWords && bytesOf(last) == 15 && stampOf(last).isStrong() == stamp.isStrong()) last++;
      add(start, (last - first) * 4);
    }
  }
}

}  // namespace warpwise::device
