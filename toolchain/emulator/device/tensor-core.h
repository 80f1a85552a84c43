// The arithmetic of tensor cores, whose rounding PTX leaves open: exact products, cut 25 bits below the largest, summed.
#pragma once
#include <algorithm>
#include <cmath>

#include "collectives.h"
#include "floats.h"

namespace warpwise::device {

inline u32 widthOfElement(Element element) {
  static constexpr u8 widths[] = {16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1};
  return widths[int(element)];
}

struct Factor {
  double value = 0;
  // As it is stored; far below any other for zero.
  s32 exponent = -1000;
};

inline Factor factorOf(u64 bits, Element element) {
  const auto floating = [](u64 stored, Format format) {
    const double value = widen(u32(stored), format);
    const s32 biased = s32(stored >> format.fractionBits & lowBits(format.exponentBits));
    return value == 0 ? Factor{value} : Factor{value, std::max(biased, 1) - s32(lowBits(format.exponentBits - 1))};
  };
  switch (element) {
    case Element::f16: return floating(bits, kHalf);
    case Element::bf16: return floating(bits, kBrain);
    case Element::tf32: return floating(bits >> 13, kTensor);
    case Element::f32: return floating(bits, kSingle);
    case Element::f64: return {asDouble(bits)};
    case Element::s32:
    case Element::s8:
    case Element::s4: return {double(extendField(s32(bits), widthOfElement(element)))};
    default: return {double(bits)};
  }
}

inline double alignedSum(const Factor* a, const Factor* b, u32 count, Factor c) {
  s32 top = std::max(c.exponent, -133);
  double plain = c.value;
  for (u32 k = 0; k < count; k++) top = std::max(top, a[k].exponent + b[k].exponent), plain += a[k].value * b[k].value;
  if (!isFinite(plain)) return plain;
  const double scale = powerOfTwo(25 - top);
  s64 sum = s64(c.value * scale);
  for (u32 k = 0; k < count; k++) sum += s64(a[k].value * b[k].value * scale);
  return double(sum) / scale;
}

inline u32 toSingleSum(double sum) { return narrow(sum, kSingle, std::fabs(sum) < 0x1p128 ? rz : rn); }

inline u64 innerProduct(const MatrixOperation& operation, const Factor* a, const Factor* b, Factor c) {
  const Element result = operation.d.element;
  if (result == Element::f64 || result == Element::s32) {
    double sum = c.value;
    for (u32 k = 0; k < operation.k; k++)
      sum = operation.kind == MatrixOperation::multiplyXor ? sum + (a[k].value != b[k].value) : std::fma(a[k].value, b[k].value, sum);
    if (result == Element::f64) return bitsOf(sum);
    return u32(operation.kind == MatrixOperation::multiplySaturating ? saturate<s32>(s64(sum)) : s64(sum));
  }
  // wmma on TF32 is two instructions, each of which rounds.
  const u32 first = operation.a.element == Element::tf32 && operation.n == 16 ? operation.k / 2 : 0;
  if (first) c = factorOf(toSingleSum(alignedSum(a, b, first, c)), Element::f32);
  const double sum = alignedSum(a + first, b + first, operation.k - first, c);
  return result == Element::f16 ? narrow(sum, kHalf, rn) : toSingleSum(sum);
}

}  // namespace warpwise::device
