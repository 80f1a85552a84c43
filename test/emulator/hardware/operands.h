// Seeded operands for 1024 threads.
#pragma once
#include <vector>

#ifndef SEED
#define SEED 20240607
#endif

typedef unsigned long long u64;
constexpr int kThreads = 1024, kSlots = 24;
// `tame` pools hold numbers of moderate size only, as matrices do.
enum Pool { i16, i32, i64, f16, bf16, f32, f64, f16x2, bf16x2, count, tamef16x2, tamebf16x2, tamef32, tamef64, kPools };

inline u64 randomBits() {
  static u64 state = SEED;
  u64 z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

// The first 576 threads take every pair of 24 edge values; the rest take random ones.
inline int edgeFor(int slot, int thread) { return thread >= 576 ? -1 : slot == 0 ? thread % 24 : slot == 1 ? thread / 24 : int(randomBits() % 24); }

inline u64 integerOf(int bits, int edge) {
  const u64 top = 1ull << (bits - 1), all = top * 2 - 1, random = randomBits();
  const u64 edges[] = {0, 1, 2, 3, 7, 127, 128, 255, 256, 32767, 32768, 65535, 0x800000, 0x1000001, 0x80000000,
                       top - 1, top, top + 1, all, all - 1, all - 127, all - 128, all / 3, top / 2 + 1};
  return (edge >= 0 ? edges[edge] : random % 3 ? randomBits() : u64((long long)randomBits() >> random / 3 % 64)) & all;
}

inline u64 floatOf(int exponentBits, int fractionBits, int edge, int spread = 0) {
  const u64 unit = 1ull << fractionBits, infinity = ((1ull << exponentBits) - 1) * unit, sign = infinity + unit;
  const u64 one = (infinity / unit / 2) * unit, half = unit / 2, far = exponentBits > 5 ? 1 : 0;
  const u64 edges[] = {0, sign, 1, sign + unit - 1, unit, sign + unit + 1, one, sign + one, one + 1, one - 1, one - unit, one + half,
                       sign + one + unit + half / 2, one + unit + half, one + 7 * unit + unit - 1, one + (15 + 16 * far) * unit,
                       sign + one + (15 + 48 * far) * unit + 1, one - (fractionBits + 1) * unit, infinity - 1, sign + infinity - 1,
                       infinity, sign + infinity, infinity + half, infinity - unit - half};
  if (edge >= 0) return edges[edge];
  const u64 random = randomBits(), range = spread ? spread : 12;
  if (!spread && random % 4 == 0) return randomBits() & (sign * 2 - 1);
  return (random & 4 ? sign : 0) + one + (random / 8 % (2 * range) - range) * unit + randomBits() % unit;
}

inline u64 operandOf(int pool, int slot, int thread) {
  const int edge = edgeFor(slot, thread);
  const auto pair = [&](int exponentBits, int fractionBits, int low, int spread) {
    const u64 first = floatOf(exponentBits, fractionBits, low, spread);
    return first | floatOf(exponentBits, fractionBits, -1, spread) << 16;
  };
  switch (pool) {
    case i16: case i32: case i64: return integerOf(16 << pool, edge);
    case f16: return floatOf(5, 10, edge);
    case bf16: return floatOf(8, 7, edge);
    case f32: return floatOf(8, 23, edge);
    case f64: return floatOf(11, 52, edge);
    case f16x2: return pair(5, 10, edge, 0);
    case bf16x2: return pair(8, 7, edge, 0);
    case count: return thread % 16 == 15 ? 250 + randomBits() % 12 : randomBits() % (thread % 2 ? 34 : 70);
    case tamef16x2: return pair(5, 10, -1, 4);
    case tamebf16x2: return pair(8, 7, -1, 4);
    case tamef32: return floatOf(8, 23, -1, 4);
    default: return floatOf(11, 52, -1, 4);
  }
}

inline std::vector<u64> allOperands() {
  std::vector<u64> all(kPools * kSlots * kThreads);
  for (int i = 0; i < int(all.size()); i++) all[i] = operandOf(i / kThreads / kSlots, i / kThreads % kSlots, i % kThreads);
  return all;
}
