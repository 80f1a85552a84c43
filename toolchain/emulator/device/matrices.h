// wmma, mma and ldmatrix: where each element of a matrix lies among a warp's registers.
#pragma once
#include "accesses.h"
#include "tensor-core.h"

namespace warpwise::device {

struct Tile {
  Fragment fragment;
  u32 rows, columns, bits;

  Tile(const MatrixOperation& operation, Fragment of)
      : fragment(of),
        rows(of.role == Fragment::b ? operation.k : operation.m),
        columns(of.role == Fragment::a ? operation.k : operation.n),
        bits(widthOfElement(of.element)) {}

  u32 elementsHeld() const { return fragment.words * 32u / bits; }
  u32 distinctElements() const { return rows * columns / 32; }

  // The row and column of a lane's i-th element. Each four lanes share a row of a and c, or a column of b.
  std::pair<u32, u32> placeOf(u32 lane, u32 i) const {
    const u32 run = fragment.role == Fragment::accumulator ? 2 : std::max(32 / bits, 1u);
    const u32 piece = i % distinctElements() / run, along = lane % 4 * run + i % run;
    if (fragment.role != Fragment::b) return {lane / 4 + piece % (rows / 8) * 8, along + piece / (rows / 8) * 4 * run};
    const u32 pieces = std::max(rows / (4 * run), 1u);
    return {along + piece % pieces * 4 * run, lane / 4 + piece / pieces * 8};
  }

  u64 get(const u32* words, u32 i) const { return bits == 64 ? peek<u64>(words + 2 * i) : words[i * bits / 32] >> i * bits % 32 & lowBits(bits); }

  void set(u32* words, u32 i, u64 value) const {
    if (bits == 64) poke(words + 2 * i, value);
    else words[i * bits / 32] = insertField(u32(value), words[i * bits / 32], i * bits % 32, bits);
  }
};

inline void transferFragment(Lane& t, const MatrixOperation& operation) {
  const Tile tile(operation, operation.d);
  const u32 bytes = std::max(tile.bits / 8, 1u);
  // A GPU moves whole rows, and needs them aligned.
  if (t.value % 16 || u64(t.b) * tile.bits / 8 % 4) refuse(t, t.value % 16 ? t.value : t.value + 1, *t.matrixAccess, 16, Operation::load);
  for (u32 i = 0; i < tile.elementsHeld(); i++) {
    if (operation.kind == MatrixOperation::load && i >= tile.distinctElements()) {
      tile.set(t.fragments, i, tile.get(t.fragments, i % tile.distinctElements()));
      continue;
    }
    const auto [row, column] = tile.placeOf(t.number % 32, i);
    const u64 bit = (operation.isTransposed ? u64(column) * t.b + row : u64(row) * t.b + column) * tile.bits;
    u64 value = tile.get(t.fragments, i);
    u8 shadows[8] = {}, *data = reinterpret_cast<u8*>(&value);
    if (operation.kind == MatrixOperation::store) storeBytes(t, t.value + bit / 8, *t.matrixAccess, bytes, data, shadows);
    else {
      loadBytes(t, t.value + bit / 8, *t.matrixAccess, bytes, data, shadows);
      tile.set(t.fragments, i, value >> bit % 8);
    }
  }
}

// By rows, but b by columns, so that a product runs along both.
inline void gather(const Warp& warp, u32 lanes, const Tile& tile, u32 firstWord, std::vector<Factor>& matrix) {
  matrix.assign(tile.rows * tile.columns, Factor{});
  forBits(lanes, [&](u32 lane) {
    for (u32 i = 0; i < tile.distinctElements(); i++) {
      const auto [row, column] = tile.placeOf(lane, i);
      matrix.at(tile.fragment.role == Fragment::b ? column * tile.rows + row : row * tile.columns + column) =
          factorOf(tile.get(warp.lanes[lane].fragments + firstWord, i), tile.fragment.element);
    }
  });
}

inline void multiplyFragments(Warp& warp, u32 lanes, const MatrixOperation& operation) {
  thread_local std::vector<Factor> a, b, c;
  gather(warp, lanes, Tile(operation, operation.a), 0, a);
  gather(warp, lanes, Tile(operation, operation.b), operation.a.words, b);
  gather(warp, lanes, Tile(operation, operation.c), operation.a.words + operation.b.words, c);
  const Tile result(operation, operation.d);
  forBits(lanes, [&](u32 lane) {
    for (u32 i = 0; i < result.elementsHeld(); i++) {
      const auto [row, column] = result.placeOf(lane, i);
      result.set(warp.lanes[lane].fragments, i, innerProduct(operation, &a[row * operation.k], &b[column * operation.k], c[row * operation.n + column]));
    }
  });
}

// Tiles of 8 × 8 halves. Each eight lanes give the addresses of one tile's rows.
inline void moveTiles(Warp& warp, u32 lanes, const MatrixOperation& operation) {
  u16 rows[32][8] = {};
  forBits(lanes, [&](u32 lane) {
    Lane& t = warp.lanes[lane];
    u8 shadows[16];
    if (operation.kind == MatrixOperation::transposeTile) poke(&rows[lane / 4][lane % 4 * 2], t.fragments[0]);
    else if (lane / 8 < operation.d.words) t.loadVector(t.value, *t.matrixAccess, reinterpret_cast<u8*>(rows[lane]), shadows);
  });
  forBits(lanes, [&](u32 lane) {
    for (u32 tile = 0; tile < operation.d.words && tile < 4; tile++) {
      const auto at = [&](u32 column) { return operation.isTransposed ? rows[tile * 8 + column][lane / 4] : rows[tile * 8 + lane / 4][column]; };
      warp.lanes[lane].fragments[tile] = at(lane % 4 * 2) | u32(at(lane % 4 * 2 + 1)) << 16;
    }
  });
}

inline void performMatrix(Warp& warp, u32 lanes) {
  Lane& first = warp.lanes[lowestBit(lanes)];
  const MatrixOperation& operation = *first.matrix;
  // A thread that waits has left its calls, and with them the line that is to be blamed.
  forBits(lanes, [&](u32 lane) { warp.lanes[lane].site = warp.lanes[lane].c; });
  if (lanes != ~0u && isUsers(*first.block, first.waitSite))
    report(first.block->run, "warp-mask", whoIs(first), first.waitSite, 0, [&](Json& json) {
      json.text("problem", "absent-lane").number("mask", ~0u).number("lane", lowestBit(~lanes));
      return u64(0);
    });
  if (operation.kind >= MatrixOperation::loadTiles) moveTiles(warp, lanes, operation);
  else if (operation.kind >= MatrixOperation::multiply) multiplyFragments(warp, lanes, operation);
  else {
    const Uncounted uncounted(*first.block);
    forBits(lanes, [&](u32 lane) { transferFragment(warp.lanes[lane], operation); });
  }
  orderLanes(warp, lanes);
  forBits(lanes, [&](u32 lane) { warp.lanes[lane].site = 0; });
}

}  // namespace warpwise::device
