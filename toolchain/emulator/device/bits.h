// Values as their bits. Generated code includes this, so with GCC and Clang it needs no system header.
#pragma once
#include "module.h"

#ifdef _MSC_VER
#include <math.h>
#include <string.h>
#define WW_LIBC(name) ::name
#define WW_INLINE __forceinline
#define WW_NOINLINE __declspec(noinline)
#define WW_COLD __declspec(noinline)
#define WW_RARELY(test) (test)
#define WW_PREFETCH(address) void(address)
#else
#define WW_LIBC(name) __builtin_##name
#define WW_INLINE inline __attribute__((always_inline))
#define WW_NOINLINE __attribute__((noinline))
#define WW_COLD __attribute__((noinline, cold))
#define WW_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#if __GNUC__ >= 9 || __clang_major__ >= 13
// By default "rarely" means one time in ten, and values are then kept on the stack for the sake of the rare call.
#define WW_RARELY(test) __builtin_expect_with_probability(bool(test), 0, 0.9999)
#else
#define WW_RARELY(test) __builtin_expect(bool(test), 0)
#endif
#endif
#define WW_MOSTLY(test) (!WW_RARELY(!(test)))

#ifdef _WIN32
#define WW_EXPORT extern "C" __declspec(dllexport)
#else
#define WW_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace warpwise {

template <u32 bytes> struct UnsignedOf { using Type = u64; };
template <> struct UnsignedOf<1> { using Type = u8; };
template <> struct UnsignedOf<2> { using Type = u16; };
template <> struct UnsignedOf<4> { using Type = u32; };
template <u32 bytes> using Unsigned = typename UnsignedOf<bytes>::Type;

template <typename T>
WW_INLINE T peek(const void* from) {
  T value;
  WW_LIBC(memcpy)(&value, from, sizeof value);
  return value;
}

template <typename T>
WW_INLINE void poke(void* to, T value) {
  WW_LIBC(memcpy)(to, &value, sizeof value);
}

WW_INLINE u32 bitsOf(float value) { return peek<u32>(&value); }
WW_INLINE u64 bitsOf(double value) { return peek<u64>(&value); }
WW_INLINE float asFloat(u32 bits) { return peek<float>(&bits); }
WW_INLINE double asDouble(u64 bits) { return peek<double>(&bits); }

inline u32 countOnes(u64 bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return u32(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

// The bits needed to write the number; 0 for 0.
inline u32 bitLength(u64 bits) {
  for (u32 shift = 1; shift < 64; shift *= 2) bits |= bits >> shift;
  return countOnes(bits);
}

#ifdef _MSC_VER
inline u32 lowestBit(u32 bits) { return countOnes(~bits & (bits - 1)); }
#else
inline u32 lowestBit(u32 bits) { return u32(__builtin_ctz(bits)); }
#endif
inline u64 lowBits(u32 count) { return count >= 64 ? ~u64(0) : (u64(1) << count) - 1; }

}  // namespace warpwise
