// Warp operations, and masks that do not name the lanes that come.
#pragma once
#include "matrices.h"

namespace warpwise::device {

inline void Lane::meet(WarpOperation kind, u32 at, u32 lanes, u64 given, u32 givenShadow, u32 second, u32 third) {
  operation = kind, mask = lanes, value = given, shadow = givenShadow, b = second, c = third;
  waitSite = blame(*this, at);
  warp->meeting |= bit();
  if (warp->live & ~lanes) part(*block);
}

inline void Lane::meetForMatrix(const MatrixOperation& described, const Access& access, u64 address, u32 stride) {
  matrix = &described, matrixAccess = &access;
  meet(WarpOperation::matrix, access.site, ~0u, address, 0, stride, site);
}

inline void Lane::converge() {
  warp->converging |= bit();
  part(*block);
}

inline void shuffle(Lane& t, u32 lanes) {
  const s32 own = t.number % 32, offset = t.b & 31, segment = t.c >> 8 & 31;
  const s32 first = own & segment, bound = first | (t.c & 31 & ~segment);
  s32 source = first | (offset & ~segment);
  if (t.operation == WarpOperation::shuffleUp) source = own - offset;
  if (t.operation == WarpOperation::shuffleDown) source = own + offset;
  if (t.operation == WarpOperation::shuffleButterfly) source = own ^ offset;
  t.resultFlag = t.operation == WarpOperation::shuffleUp ? source >= bound : source <= bound;
  if (!t.resultFlag) source = own;
  if (lanes >> source & 1) {
    t.result = t.warp->lanes[source].value, t.resultShadow = t.warp->lanes[source].shadow;
    return;
  }
  // Libraries do this knowingly, but a user's shuffle also comes through one. So the fault is in using the result.
  t.result = 0;
  t.resultShadow = isUsers(*t.block, t.waitSite) ? addOrigin(t, {Origin::absentLane, t.waitSite, whoIs(t), {}, 0, t.mask, u32(source), false}) : 0;
}

inline s64 combine(WarpOperation operation, s64 a, s64 b) {
  switch (operation) {
    case WarpOperation::reduceAdd: return a + b;
    case WarpOperation::reduceMin: return std::min(a, b);
    case WarpOperation::reduceMax: return std::max(a, b);
    case WarpOperation::reduceAnd: return a & b;
    case WarpOperation::reduceOr: return a | b;
    default: return a ^ b;
  }
}

template <typename Test>
u32 lanesWhere(const Warp& warp, u32 among, Test test) {
  u32 found = 0;
  forBits(among, [&](u32 lane) { found |= u32(test(warp.lanes[lane])) << lane; });
  return found;
}

inline void perform(Warp& warp, u32 lanes) {
  const Lane& first = warp.lanes[lowestBit(lanes)];
  const WarpOperation operation = first.operation;
  const auto each = [&](auto visit) { forBits(lanes, [&](u32 lane) { visit(warp.lanes[lane]); }); };
  const auto holding = [&](u64 value) { return lanesWhere(warp, lanes, [&](const Lane& t) { return t.value == value; }); };
  const auto giveAll = [&](u64 result, bool flag = false, u32 shadow = 0) {
    each([&](Lane& t) { t.result = result, t.resultFlag = flag, t.resultShadow = shadow; });
  };
  // A lane that has ended counts as having come, if the mask names it.
  orderLanes(warp, lanes | (first.mask & ~warp.live));
  warp.meeting &= ~lanes;
  warp.ready |= lanes;
  switch (operation) {
    case WarpOperation::sync: return;
    case WarpOperation::shuffleUp:
    case WarpOperation::shuffleDown:
    case WarpOperation::shuffleButterfly:
    case WarpOperation::shuffleIndex: return each([&](Lane& t) { shuffle(t, lanes); });
    case WarpOperation::voteAll: return giveAll(holding(1) == lanes);
    case WarpOperation::voteAny: return giveAll(holding(1) != 0);
    case WarpOperation::voteUniform: return giveAll(holding(first.value) == lanes);
    case WarpOperation::ballot: return giveAll(holding(1));
    case WarpOperation::matchAny: return each([&](Lane& t) { t.result = holding(t.value); });
    case WarpOperation::matchAll: return holding(first.value) == lanes ? giveAll(lanes, true) : giveAll(0);
    case WarpOperation::matrix: return performMatrix(warp, lanes);
    default: {
      s64 total = s64(first.value);
      u32 shadow = 0;
      each([&](const Lane& t) {
        if (&t != &first) total = combine(operation, total, s64(t.value));
        shadow = either(shadow, t.shadow);
      });
      return giveAll(u64(total), false, shadow);
    }
  }
}

inline void reportMask(const Lane& t, const char* problem, u32 lane, const Lane* elsewhere) {
  if (!isUsers(*t.block, t.waitSite)) return;
  report(t.block->run, "warp-mask", whoIs(t), t.waitSite, 0, [&](Json& json) {
    json.text("problem", problem).number("mask", t.mask).number("lane", lane);
    if (elsewhere) json.object("otherPlace", placeJson(t.block->run, elsewhere->waitSite));
    return u64(0);
  });
}

// Lanes may meet from different lines, if the operation and the mask are the same.
inline u32 partnersOf(const Warp& warp, const Lane& t) {
  return lanesWhere(warp, warp.meeting, [&](const Lane& other) {
    return other.operation == t.operation && other.mask == t.mask && (t.operation != WarpOperation::matrix || other.matrix == t.matrix);
  });
}

// Performs each operation whose lanes have all come or ended, and says whether there was one.
inline bool finishMeetings(Warp& warp) {
  const u32 before = warp.meeting;
  for (u32 left = warp.meeting; left;) {
    const Lane& t = warp.lanes[lowestBit(left)];
    const u32 partners = partnersOf(warp, t);
    left &= ~partners;
    if (t.mask & warp.live & ~partners) continue;
    if (const u32 unnamed = partners & ~t.mask) reportMask(warp.lanes[lowestBit(unnamed)], "own-lane", lowestBit(unnamed), nullptr);
    perform(warp, partners);
  }
  return warp.meeting != before;
}

// Nothing in the block can move, so the lanes that are missing will never come. The others go on without them.
inline void abandonMeeting(Warp& warp) {
  const Lane& t = warp.lanes[lowestBit(warp.meeting)];
  const u32 partners = partnersOf(warp, t), absent = lowestBit(t.mask & warp.live & ~partners);
  reportMask(t, "absent-lane", absent, &warp.lanes[absent]);
  perform(warp, partners);
}

// The lanes that are furthest back in the code go first, so that they catch up with the rest as on a GPU.
inline void finishConverging(Warp& warp) {
  const Lane* first = nullptr;
  forBits(warp.converging, [&](u32 lane) {
    if (!first || warp.lanes[lane].position < first->position) first = &warp.lanes[lane];
  });
  const u32 lanes = lanesWhere(warp, warp.converging, [&](const Lane& t) { return t.path == first->path; });
  forBits(lanes, [&](u32 lane) { warp.lanes[lane].result = lanes; });
  warp.converging &= ~lanes;
  warp.ready |= lanes;
}

}  // namespace warpwise::device
