// The files of this folder are compiled once for each instruction set, with SIMD_VARIANT naming
// it. They are plain loops over lanes, written so that the compiler can vectorize them.
#pragma once
#ifdef __AVX2__
#include <immintrin.h>
#endif
#include <string.h>

#include "gpu/engine/schedule/gang.h"

#define SIMD_JOIN(name, variant) name##_##variant
#define SIMD_EXPAND(name, variant) SIMD_JOIN(name, variant)
#define SIMD_NAME(name) SIMD_EXPAND(name, SIMD_VARIANT)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Testing a word against a table vectorizes on every instruction set; shifting it does not.
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t WORD_BITS[] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                     FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
enum { BITS_IN_WORD = COUNT_OF(WORD_BITS) };

// All ones if the lane is among `lanes`, else zero.
ALWAYS_INLINE int32_t lane_fill(LaneMask lanes, size_t lane) {
  if (WARP_SIZE > (int)BITS_IN_WORD) lanes >>= lane - lane % BITS_IN_WORD, lane %= BITS_IN_WORD;
  return -(int32_t)(((uint32_t)lanes & WORD_BITS[lane]) != 0);
}

// The reverse. Compilers do not find the instruction for this, and every branch waits for it.
ALWAYS_INLINE uint32_t filled_word(const int32_t fills[BITS_IN_WORD]) {
  uint32_t word = 0;
#if defined(__AVX512DQ__)
  for (unsigned i = 0; i < BITS_IN_WORD; i += 16)
    word |= (uint32_t)_mm512_movepi32_mask(_mm512_loadu_si512(fills + i)) << i;
#elif defined(__AVX2__)
  const __m256i *quarters = (const __m256i *)fills;
  __m256i bytes = _mm256_packs_epi16(
      _mm256_packs_epi32(_mm256_loadu_si256(quarters), _mm256_loadu_si256(quarters + 1)),
      _mm256_packs_epi32(_mm256_loadu_si256(quarters + 2), _mm256_loadu_si256(quarters + 3)));
  __m256i in_order = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
  word = (uint32_t)_mm256_movemask_epi8(in_order);
#else
  for (unsigned i = 0; i < BITS_IN_WORD; i++) word |= (uint32_t)fills[i] & WORD_BITS[i];
#endif
  return word;
}

ALWAYS_INLINE PackedLanes filled_lanes(const int32_t fills[WARP_SIZE]) {
  PackedLanes lanes = 0;
  for (unsigned i = 0; i < WARP_SIZE; i += BITS_IN_WORD)
    lanes |= (PackedLanes)filled_word(fills + i) << i;
  return lanes;
}

// Likewise. `bytes` is a multiple of 32.
ALWAYS_INLINE bool are_all_zero(const void *values, size_t bytes) {
#ifdef __AVX2__
  __m256i any = _mm256_setzero_si256();
  for (size_t i = 0; i < bytes / sizeof any; i++)
    any |= _mm256_loadu_si256((const __m256i *)values + i);
  return _mm256_testz_si256(any, any);
#else
  uint64_t any = 0;
  for (size_t i = 0; i < bytes / sizeof any; i++) any |= ((const uint64_t *)values)[i];
  return !any;
#endif
}

// Two registers are one and the same or apart, so no lane's result is another lane's operand.
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

// Where a result is computed first, if the idle lanes of its register must keep their values.
ALWAYS_INLINE Reg *result_reg(Warp *w, const Insn *in, unsigned k) {
  return w->idle & in->keeps_idle ? &w->spare : reg(w, in->out[k]);
}

// Completes such a result, and returns the next instruction.
const Insn *SIMD_NAME(merge_result)(const Warp *w, const Insn *in, unsigned k);

ALWAYS_INLINE const Insn *finish_result(const Warp *w, const Insn *in, unsigned k) {
  return w->idle & in->keeps_idle ? SIMD_NAME(merge_result)(w, in, k) : in + 1;
}

// Executes a collective for those of these whole warps that need not wait, and returns them.
WarpMask SIMD_NAME(serve_collective)(Block *block, const Insn *in, WarpMask warps);
