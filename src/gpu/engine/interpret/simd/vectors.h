// Vectors as wide as the instruction set's, and the steps on them that compilers do not find in
// plain loops. A quad is four neighbouring lanes, from a multiple of four.
#pragma once
#include "gpu/engine/interpret/simd/simd.h"
#include "gpu/ir/narrow.h"

#if defined(__AVX512BW__)
#define EACH_QUAD(X, i) X(i), X(i + 4), X(i + 8), X(i + 12)
enum { VECTOR_LANES = 16 };
#elif defined(__AVX2__)
#define EACH_QUAD(X, i) X(i), X(i + 4)
enum { VECTOR_LANES = 8 };
#else
#define EACH_QUAD(X, i) X(i)
enum { VECTOR_LANES = 4 };
#endif
enum { QUAD = 4 };

// They may lie wherever a word may.
#define VECTOR __attribute__((vector_size(4 * VECTOR_LANES), aligned(4)))
typedef float Floats VECTOR;
typedef int32_t Ints VECTOR;
typedef uint32_t Words VECTOR;
typedef int16_t Shorts VECTOR;

// For loops over lanes, which vectorize on arrays but not on vectors.
typedef union {
  Words all;
  uint32_t words[VECTOR_LANES];
  int32_t ints[VECTOR_LANES];
  float floats[VECTOR_LANES];
} Lanes;

// GCC would unroll so short a loop, and then fail to vectorize it.
#define FOR_VECTOR(lane)                                                                           \
  _Pragma("GCC unroll 1") for (unsigned lane = 0; lane < VECTOR_LANES; lane++)
// Unrolled, so that `i` is a constant and what it indexes stays in registers.
#define FOR_FOUR(i) _Pragma("GCC unroll 4") for (unsigned i = 0; i < 4; i++)

ALWAYS_INLINE Ints ints_of(Floats x) { return __builtin_convertvector(x, Ints); }
ALWAYS_INLINE Floats floats_of(Ints x) { return __builtin_convertvector(x, Floats); }

ALWAYS_INLINE bool is_zero_vector(Ints x) {
  Ints twice[] = {x, x}; // at least 32 bytes
  return are_all_zero(twice, sizeof twice);
}

// Each lane gets the value of lane `i` of its quad.
ALWAYS_INLINE Words spread_in_quads(Words x, unsigned i) {
#define FOUR_TIMES(lane) x[lane], x[lane], x[lane], x[lane]
  return (Words){EACH_QUAD(FOUR_TIMES, i)};
#undef FOUR_TIMES
}

// Each quad gets these four words.
ALWAYS_INLINE Words repeat_quad(const uint32_t *quad) {
#if defined(__AVX512BW__)
  return (Words)_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)quad));
#elif defined(__AVX2__)
  return (Words)_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)quad));
#else
  return *(const Words *)quad;
#endif
}

ALWAYS_INLINE Shorts larger_shorts(Shorts a, Shorts b) {
#if defined(__AVX512BW__)
  return (Shorts)_mm512_max_epi16((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
  return (Shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
#else
  Shorts larger;
  for (unsigned i = 0; i < 2 * VECTOR_LANES; i++) larger[i] = (int16_t)(a[i] > b[i] ? a[i] : b[i]);
  return larger;
#endif
}

// Of the low half of each word. A NaN stays one, but may change its bits.
ALWAYS_INLINE Floats floats_of_halves(Words x) {
#if defined(__AVX512BW__)
  return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)x));
#elif defined(__AVX2__)
  __m256i low = (__m256i)(x & 0xffff);
  return _mm256_cvtph_ps(
      _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
#else
  Lanes lanes = {x};
  FOR_VECTOR (lane) lanes.floats[lane] = float_of_half(lanes.words[lane]);
  return (Floats)lanes.all;
#endif
}

// The nearest half in each word, or NARROW_NAN.
ALWAYS_INLINE Words halves_of_floats(Floats x) {
#if defined(__AVX512BW__)
  Words halves = (Words)_mm512_cvtepu16_epi32(_mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif defined(__AVX2__)
  Words halves = (Words)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#else
  Lanes lanes = {(Words)x};
  FOR_VECTOR (lane) lanes.words[lane] = half_of_float(lanes.floats[lane], NARROW_NEAREST);
  Words halves = lanes.all;
#endif
  Words is_nan = (Words)((Ints)(halves & NARROW_NAN) > HALF_INFINITY);
  return (halves & ~is_nan) | (NARROW_NAN & is_nan);
}
