// How generated code describes a barrier, a warp operation or a texture fetch to the runtime.
#pragma once
#include "module.h"

namespace warpwise {

struct Barrier {
  enum Kind : u8 { sync, arrive, count, all, any };
  u16 site;
  Kind kind;
  // Every thread must come by the same instruction, as with __syncthreads.
  bool isAligned;
};

enum class WarpOperation : u8 {
  sync,
  shuffleUp,
  shuffleDown,
  shuffleButterfly,
  shuffleIndex,
  voteAll,
  voteAny,
  voteUniform,
  ballot,
  matchAny,
  matchAll,
  reduceAdd,
  reduceMin,
  reduceMax,
  reduceAnd,
  reduceOr,
  reduceXor,
  matrix,
};

enum class Element : u8 { f16, bf16, tf32, f32, f64, s32, s8, u8, s4, u4, b1 };

// One lane's part of a matrix.
struct Fragment {
  enum Role : u8 { a, b, accumulator };
  Role role;
  Element element;
  // In 32-bit words. A lane may hold its elements more than once.
  u8 words;
};

constexpr u32 kFragmentWords = 24;

// The operands lie in `Thread::fragments` one after another, and the result replaces them.
struct MatrixOperation {
  enum Kind : u8 { load, store, multiply, multiplySaturating, multiplyXor, loadTiles, transposeTile };
  Kind kind;
  u16 m, n, k;
  // Column-major, or `.trans`.
  bool isTransposed;
  // All but a product have only `d`.
  Fragment d, a, b, c;
};

enum class Geometry : u8 { line, plane, volume, lines, planes, cube, cubes };
enum class Outside : u8 { trap, clamp, zero };

// The coordinates are the layer, x, y, z, the level, and then the two gradients, three words each.
struct Sampling {
  enum Level : u8 { base, given, gradients };
  Geometry geometry;
  bool hasIntegerCoordinates;
  Level level;
  // The channel that `tld4` gathers, or -1.
  s8 gathers;
};

}  // namespace warpwise
