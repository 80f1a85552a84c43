// PTX's integer instructions, where C++ has no operator that does the same.
#pragma once
#include "bits.h"

namespace warpwise {

template <typename T> constexpr bool isSigned = T(-1) < T(0);
template <typename T> constexpr u32 widthOf = sizeof(T) * 8;
template <typename T> constexpr T highest = T(~u64(0) >> (64 - widthOf<T> + isSigned<T>));
template <typename T> constexpr T lowest = T(~highest<T>);

template <typename T> inline T smaller(T a, T b) { return b < a ? b : a; }
template <typename T> inline T larger(T a, T b) { return a < b ? b : a; }
template <typename T> inline bool isNegative(T a) { return isSigned<T> && u64(a) >> 63; }
template <typename T> inline T absolute(T a) { return isNegative(a) ? T(0 - u64(a)) : a; }

template <typename To, typename From>
inline To saturate(From value) {
  if (isNegative(value)) return s64(value) < s64(lowest<To>) ? lowest<To> : To(value);
  return u64(value) > u64(highest<To>) ? highest<To> : To(value);
}

template <typename T>
inline T multiplyHigh(T a, T b) {
  if constexpr (sizeof(T) < 8) return T(u64(a) * u64(b) >> widthOf<T>);
  else {
    const u64 a0 = u32(a), a1 = u64(a) >> 32, b0 = u32(b), b1 = u64(b) >> 32;
    const u64 middle = a1 * b0 + (a0 * b0 >> 32);
    const u64 high = a1 * b1 + (middle >> 32) + ((a0 * b1 + u32(middle)) >> 32);
    return T(high - (isNegative(a) ? u64(b) : 0) - (isNegative(b) ? u64(a) : 0));
  }
}

template <typename T>
inline u64 multiply24(T a, T b) {
  return u64(T(u32(a) << 8) >> 8) * u64(T(u32(b) << 8) >> 8);
}

// A GPU does not fault on these.
template <typename T>
inline T divide(T a, T b) {
  return b == 0 ? T(-1) : isSigned<T> && b == T(-1) ? T(0 - u64(a)) : T(a / b);
}
template <typename T>
inline T remainderOf(T a, T b) {
  return b == 0 ? T(-1) : isSigned<T> && b == T(-1) ? T(0) : T(a % b);
}

template <typename T>
inline T addWithCarry(T a, T b, u32 in, u32& out) {
  const T sum = T(a + b + in);
  out = sum < a || (in && sum == a);
  return sum;
}

template <typename T>
inline T shiftLeft(T a, u32 count) {
  return count < widthOf<T> ? T(u64(a) << count) : T(0);
}
template <typename T>
inline T shiftRight(T a, u32 count) {
  return count < widthOf<T> ? T(a >> count) : isNegative(a) ? T(-1) : T(0);
}

template <typename T>
inline T reverseBits(T a) {
  T reversed = 0;
  for (u32 i = 0; i < widthOf<T>; i++) reversed = T(reversed << 1 | (a >> i & 1));
  return reversed;
}

template <typename T>
inline u32 findBit(T a, bool asShift) {
  const u32 length = bitLength(u64(isNegative(a) ? T(~a) : a));
  return !length ? ~0u : asShift ? widthOf<T> - length : length - 1;
}

inline u32 findNthBit(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && mask >> base & 1 ? base : ~0u;
  u32 left = u32(absolute(offset));
  for (u32 at = base; at < 32; at += offset > 0 ? 1 : ~0u)
    if (mask >> at & 1 && --left == 0) return at;
  return ~0u;
}

template <typename T>
inline T extractField(T a, u32 start, u32 length) {
  start &= 255, length &= 255;
  if (length == 0) return 0;
  const u64 mask = lowBits(length);
  const u64 field = u64(shiftRight(a, start)) & mask;
  return T(isSigned<T> && shiftRight(a, start + length - 1) & 1 ? field | ~mask : field);
}

template <typename T>
inline T insertField(T field, T into, u32 start, u32 length) {
  const T mask = shiftLeft(T(lowBits(length & 255)), start & 255);
  return T((into & ~mask) | (shiftLeft(field, start & 255) & mask));
}

template <typename T>
inline T extendField(T a, u32 length) {
  return length >= 32 ? a : extractField(a, 0, length);
}

inline u32 lookUpBits(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (u32 row = 0; row < 8; row++)
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

inline u32 permute(u32 a, u32 b, u32 selectors) {
  u32 result = 0;
  for (u32 i = 0; i < 4; i++, selectors >>= 4) {
    const u32 byte = u8((u64(b) << 32 | a) >> (selectors & 7) * 8);
    result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << i * 8;
  }
  return result;
}

// The i-th byte or half of a word, extended as T is.
template <typename T>
inline s64 partOf(T word, u32 i, u32 bits) {
  return extractField(word, i * bits, bits);
}

template <typename A, typename B>
inline u32 dotProduct(A a, B b, u32 sum, u32 parts, u32 firstOfB) {
  for (u32 i = 0; i < parts; i++) sum += u32(partOf(a, i, 32 / parts) * partOf(b, firstOfB + i, 8));
  return sum;
}

// The SIMD video instructions: `apply` on each pair of parts, packed, or else added to `c`.
template <typename D, typename A, typename B, typename Apply>
inline u32 forParts(A a, B b, u32 c, u32 parts, bool saturates, bool accumulates, Apply apply) {
  const u32 bits = 32 / parts;
  const s64 top = s64(lowBits(bits - isSigned<D>)), bottom = isSigned<D> ? ~top : 0;
  u32 packed = 0;
  for (u32 i = 0; i < parts; i++) {
    s64 value = apply(partOf(a, i, bits), partOf(b, i, bits));
    if (saturates) value = larger(bottom, smaller(top, value));
    packed |= u32(u64(value) & lowBits(bits)) << i * bits;
    c += u32(value);
  }
  return accumulates ? c : packed;
}

}  // namespace warpwise
