// Two jobs use the same bytes, one of them writes, and nothing orders them.
#pragma once
#include "../blocks.h"

namespace warpwise::host {

inline bool reportOverlap(const Block& block, const Use& use, const Use& other) {
  auto a = use.spans.begin(), b = other.spans.begin();
  while (a != use.spans.end() && b != other.spans.end()) {
    if (a->begin < b->end && b->begin < a->end) {
      const Action &action = use.job->action, &otherAction = other.job->action;
      Record finding = locate(&block, static_cast<s64>(std::max(a->begin, b->begin)));
      finding.text("kind", "stream-race").field("site", siteOf(action.stack).json());
      finding.field("work", describe(use, *a).json()).field("other", describe(other, *b).json());
      const auto [low, high] = std::minmax(action.stack, otherAction.stack);
      journal.report("race " + std::to_string(low) + ' ' + std::to_string(high), finding);
      return true;
    }
    a->end < b->end ? ++a : ++b;
  }
  return false;
}

inline void checkStreamRaces(const Block& block, const Use& use) {
  for (const auto& [lane, uses] : block.uses) {
    if (lane == use.job->lane) continue;
    for (auto other = uses.rbegin(); other != uses.rend() && !use.job->after.covers(*other->job); ++other) {
      const bool canConflict = use.operation != other->operation || use.operation == Operation::write;
      // Kernels that wait for one another, or fence for the whole system, keep an order of their own.
      const bool ordersItself = use.job->hasStalled || other->job->hasStalled || (use.isSharedWithHost && other->isSharedWithHost);
      if (canConflict && !ordersItself && reportOverlap(block, use, *other)) return;
    }
  }
}

}  // namespace warpwise::host
