// PTX's floating-point instructions. Formats narrower than double are computed in double, and rounded once.
#pragma once
#include "integers.h"

namespace warpwise {

enum Rounding { rn, rz, rm, rp, rna };

struct Format {
  u32 exponentBits, fractionBits;
};
constexpr Format kSingle{8, 23}, kHalf{5, 10}, kBrain{8, 7}, kTensor{8, 10};

// A GPU gives one NaN, which prints without a sign.
WW_INLINE float canonical(float x) {
  // Volatile keeps this a branch, which is off the chain of a running sum.
  static const volatile u32 notANumber = 0x7fffffff;
  return WW_RARELY(x != x) ? asFloat(notANumber) : x;
}
inline float flushed(float x) { return bitsOf(x) & 0x7f800000 ? x : asFloat(bitsOf(x) & 0x80000000); }
inline u16 flushedHalf(u16 x) { return x & 0x7c00 ? x : x & 0x8000; }
inline bool hasSign(double x) { return bitsOf(x) >> 63; }
inline bool isFinite(double x) { return x - x == 0; }
template <typename T> inline T clampedToUnit(T x) { return x > 0 ? (x < 1 ? x : T(1)) : T(0); }
inline double rectified(double x) { return x <= 0 ? 0 : x; }
inline double powerOfTwo(s32 exponent) { return asDouble(u64(exponent + 1023) << 52); }

inline double widen(u32 bits, Format format) {
  const u32 top = (1u << format.exponentBits) - 1, exponent = bits >> format.fractionBits & top;
  const u64 fraction = bits & lowBits(format.fractionBits);
  const s32 scale = s32(larger(exponent, 1u)) - s32(top / 2 + format.fractionBits);
  const double size = exponent == top ? asDouble(0x7ffull << 52 | fraction << (52 - format.fractionBits))
                                      : double(fraction | u64(exponent != 0) << format.fractionBits) * powerOfTwo(scale);
  return bits >> (format.exponentBits + format.fractionBits) & 1 ? -size : size;
}

inline bool roundsUp(u64 kept, u64 rest, u64 half, bool isBelowZero, Rounding rounding) {
  if (rounding == rn) return rest > half || (rest == half && kept & 1);
  if (rounding == rna) return rest >= half;
  return rest && rounding == (isBelowZero ? rm : rp);
}

inline u32 narrow(double x, Format format, Rounding rounding) {
  const u32 signBit = 1u << (format.exponentBits + format.fractionBits), sign = hasSign(x) ? signBit : 0;
  const u32 infinity = u32(lowBits(format.exponentBits)) << format.fractionBits;
  if (x != x) return signBit - 1;
  if (!isFinite(x)) return sign | infinity;
  if (x == 0) return sign;
  const s32 exponent = s32(bitsOf(x) >> 52 & 2047) - 1023 + s32(lowBits(format.exponentBits - 1));
  const u64 significand = (bitsOf(x) & lowBits(52)) | u64(1) << 52;
  const u32 dropped = smaller(52 - format.fractionBits + u32(larger(1 - exponent, 0)), 60u);
  u64 size = (u64(larger(exponent - 1, 0)) << format.fractionBits) + (significand >> dropped);
  size += roundsUp(size, significand & lowBits(dropped), u64(1) << (dropped - 1), sign, rounding);
  if (size < infinity) return sign | u32(size);
  return sign | (roundsUp(0, 2, 1, sign, rounding) ? infinity : infinity - 1);
}

// What a + b lost when it was rounded to `sum`.
inline double errorOfSum(double a, double b, double sum) {
  const double part = sum - a;
  return (a - (sum - part)) + (b - part);
}

inline double signedZeroSum(double a, double b, Rounding rounding) { return rounding == rm ? -(-a - b) : a + b; }

// a + b with its last bit set where it is inexact, so that `narrow` rounds it as it would the exact sum.
inline double stickySum(double a, double b, Rounding rounding) {
  const double sum = a + b, error = errorOfSum(a, b, sum);
  if (sum == 0) return signedZeroSum(a, b, rounding);
  if (!isFinite(sum) || error == 0 || bitsOf(sum) & 1) return sum;
  return asDouble(hasSign(error) == hasSign(sum) ? bitsOf(sum) + 1 : bitsOf(sum) - 1);
}

WW_NOINLINE inline float toSingle(double x, Rounding rounding) { return asFloat(narrow(x, kSingle, rounding)); }

// With `.ftz`, a result is tiny if it would be so with no limit on its exponent, though it rounds up to a normal one.
inline double unlessTiny(double x, Format format, Rounding rounding) {
  const double least = powerOfTwo(1 - s32(lowBits(format.exponentBits - 1)));
  if (!(WW_LIBC(fabs)(x) < least)) return x;
  return WW_LIBC(fabs)(widen(narrow(2 * x, format, rounding), format)) < 2 * least ? x * 0 : x;
}

// A double's NaN keeps its sign and its first bits.
inline u32 narrowDouble(double x, Format format, Rounding rounding) {
  if (x == x) return narrow(x, format, rounding);
  const u32 quiet = u32(lowBits(format.exponentBits + 1)) << (format.fractionBits - 1);
  return u32(hasSign(x)) << (format.exponentBits + format.fractionBits) | quiet | u32((bitsOf(x) & lowBits(52)) >> (52 - format.fractionBits));
}

inline u32 toTensor(float x, Rounding rounding) { return x != x && rounding == rna ? bitsOf(x) >> 13 << 13 : narrow(x, kTensor, rounding) << 13; }

#if defined(__x86_64__) && !defined(_MSC_VER)
// The compiler may not assume the instruction, and the library's function is slow.
static const bool hasFma = (__builtin_cpu_init(), __builtin_cpu_supports("fma"));
WW_INLINE float fusedMultiplyAdd(float a, float b, float c) {
  if (WW_RARELY(!hasFma)) return __builtin_fmaf(a, b, c);
  __asm__ volatile("vfmadd231ss %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  return c;
}
WW_INLINE double fusedMultiplyAdd(double a, double b, double c) {
  if (WW_RARELY(!hasFma)) return __builtin_fma(a, b, c);
  __asm__ volatile("vfmadd231sd %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  return c;
}
#else
inline float fusedMultiplyAdd(float a, float b, float c) { return WW_LIBC(fmaf)(a, b, c); }
inline double fusedMultiplyAdd(double a, double b, double c) { return WW_LIBC(fma)(a, b, c); }
#endif

template <typename T>
inline double stickyDouble(T integer) {
  u64 size = isNegative(integer) ? 0 - u64(integer) : u64(integer);
  if (size >> 53 && size & 2047) size = (size & ~u64(2047)) | 2048;
  return isNegative(integer) ? -double(size) : double(size);
}

template <typename T>
inline double integerToDouble(T integer, Rounding rounding) {
  const u64 size = isNegative(integer) ? 0 - u64(integer) : u64(integer);
  const u32 dropped = larger(bitLength(size), 53u) - 53;
  const u64 kept = size >> dropped;
  const bool isUp = dropped && roundsUp(kept, size & lowBits(dropped), u64(1) << (dropped - 1), isNegative(integer), rounding);
  return double(kept + isUp) * powerOfTwo(s32(dropped)) * (isNegative(integer) ? -1 : 1);
}

inline double roundToWhole(double x, Rounding rounding) {
  if (rounding == rn) return WW_LIBC(rint)(x);
  return rounding == rz ? WW_LIBC(trunc)(x) : rounding == rm ? WW_LIBC(floor)(x) : WW_LIBC(ceil)(x);
}

template <typename T>
inline T toInteger(double x, bool isFromDouble) {
  if (x != x) return isFromDouble || sizeof(T) == 8 ? T(u64(1) << (widthOf<T> - 1)) : T(0);
  return x <= double(lowest<T>) ? lowest<T> : x >= double(highest<T>) ? highest<T> : T(x);
}

// -0 is below +0, and a number wins over a NaN.
template <typename T>
inline T minimum(T a, T b) {
  return a != a ? b : b != b ? a : a < b || (a == b && hasSign(a)) ? a : b;
}
template <typename T>
inline T maximum(T a, T b) {
  return a != a ? b : b != b ? a : a > b || (a == b && !hasSign(a)) ? a : b;
}
template <typename T>
inline T unlessNaN(T a, T b, T result) {
  return a != a || b != b ? a + b : result;
}

// The approximate forms for doubles look at the upper word only, and give only that.
inline double upperWord(double x) {
  if (x != x) return asDouble(0x7fffffff00000000);
  return asDouble(bitsOf(x) & (bitsOf(x) >> 52 & 2047 ? 0xffffffff00000000 : u64(1) << 63));
}

// A GPU first scales an angle to turns, as a float, which is most of its error for a large one.
inline double roughAngle(double x) { return toSingle(x * 0.15915494f, rz) * 6.283185307179586; }

inline float approximateQuotient(float a, float b) {
  return WW_LIBC(fabs)(b) > 0x1p126 ? a * float(WW_LIBC(copysign)(0.0, b)) : a / b;
}

}  // namespace warpwise
