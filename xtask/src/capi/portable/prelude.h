// ossicle as C99, translated from its Rust by `cargo xtask capi --portable`. MIT OR Apache-2.0.
//
// It is for processors with 32-bit pointers. It calls memcpy, memmove, memset and memcmp, and
// nothing else of a C library. With a compiler that is not GCC or Clang, turn strict aliasing off
// and define OSSICLE_BIG_ENDIAN as 0 or 1.

#include <string.h>

#include "ossicle.h"

#ifndef OSSICLE_BIG_ENDIAN
#ifndef __BYTE_ORDER__
#error "define OSSICLE_BIG_ENDIAN as 0 or 1"
#endif
#define OSSICLE_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#endif

typedef char ossicle_needs_32_bit_pointers_and_ints[sizeof(void *) == 4 && sizeof(int) == 4 ? 1 : -1];
// GCC for the 68000 needs -malign-int.
typedef char ossicle_needs_ints_aligned_to_4[offsetof(ossicle_psx_matrix, t) == 20 ? 1 : -1];

#ifdef __GNUC__
// The compiler cannot see what Rust has proved, and values that only fed a hint are left over.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define ANY_TYPE __attribute__((may_alias))
#define APART static __attribute__((noinline))
#define COLD static __attribute__((noinline, cold))
#define HELPER static inline __attribute__((unused))
#define ALIGNED(address, bytes) __builtin_assume_aligned(address, bytes)
#define BUILTIN(name) __builtin_##name
#define UNREACHABLE __builtin_unreachable()
#else
#define ANY_TYPE
#define APART static
#define COLD static
#define HELPER static inline
#define ALIGNED(address, bytes) (address)
#define BUILTIN(name) name
#define UNREACHABLE for (;;) continue
#endif

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef struct { u64 high, low; } u128;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef char *ptr;
typedef void (*code)(void);

typedef u8 any_u8;
typedef u16 ANY_TYPE any_u16;
typedef u32 ANY_TYPE any_u32;
typedef u64 ANY_TYPE any_u64;
typedef ptr ANY_TYPE any_ptr;
#define AT(type, address, offset) (*(any_##type *)(void *)((address) + (offset)))

// An arithmetic shift by a constant. An SH-2 shifts so by 1 or 16, and its multiplier is quicker
// than several of those.
#ifdef __sh2__
#define SHIFT_DOWN(value, count)                            \
  ((count) % 16 < 5 || (count) == 31 ? (value) >> (count) \
                                     : (s32)((u64)((value) * ((s64)1 << (32 - (count)))) >> 32))
#else
#define SHIFT_DOWN(value, count) ((value) >> (count))
#endif

HELPER u32 swap32(u32 a) { return a << 24 | (a & 0xFF00) << 8 | (a >> 8 & 0xFF00) | a >> 24; }
HELPER u64 swap64(u64 a) { return (u64)swap32((u32)a) << 32 | swap32((u32)(a >> 32)); }

// The bits up to the highest that is set.
HELPER u32 length32(u32 a) {
  u32 length = 0;
  if (a >> 16) length += 16, a >>= 16;
  if (a >> 8) length += 8, a >>= 8;
  for (; a; a >>= 1) length++;
  return length;
}
HELPER u32 length64(u64 a) { return a >> 32 ? 32 + length32((u32)(a >> 32)) : length32((u32)a); }

HELPER u32 ones32(u32 a) {
  a -= a >> 1 & 0x55555555;
  a = (a & 0x33333333) + (a >> 2 & 0x33333333);
  return ((a + (a >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}
HELPER u32 ones(u64 a) { return ones32((u32)a) + ones32((u32)(a >> 32)); }

HELPER u128 make128(u64 high, u64 low) { return (u128){high, low}; }
HELPER u128 sext128(s64 a) { return make128(a < 0 ? ~0ull : 0, (u64)a); }
HELPER u128 and128(u128 a, u128 b) { return make128(a.high & b.high, a.low & b.low); }
HELPER u128 add128(u128 a, u128 b) { return make128(a.high + b.high + (a.low + b.low < a.low), a.low + b.low); }
HELPER u128 sub128(u128 a, u128 b) { return make128(a.high - b.high - (a.low < b.low), a.low - b.low); }

HELPER u128 shl128(u128 a, u128 by) {
  u32 count = by.low & 63;
  if (by.low & 64) return make128(a.low << count, 0);
  return make128(a.high << count | a.low >> 1 >> (63 - count), a.low << count);
}

HELPER u128 lshr128(u128 a, u128 by) {
  u32 count = by.low & 63;
  if (by.low & 64) return make128(0, a.high >> count);
  return make128(a.high >> count, a.low >> count | a.high << 1 << (63 - count));
}

HELPER u128 mul128(u128 a, u128 b) {
  u32 a0 = (u32)a.low, a1 = (u32)(a.low >> 32), b0 = (u32)b.low, b1 = (u32)(b.low >> 32);
  u64 first = (u64)a1 * b0 + ((u64)a0 * b0 >> 32), second = (u64)a0 * b1 + (u32)first;
  u64 carried = (u64)a1 * b1 + (first >> 32) + (second >> 32);
  return make128(carried + a.high * b.low + a.low * b.high, second << 32 | (u32)(a0 * b0));
}
