// The rows of ops.def, for compiled code to inline: a scalar and a vector function for each. This
// is built to LLVM's bitcode, once for each instruction set, and is no part of the library.
#include "gpu/engine/compile/frame.h"
#include "gpu/engine/interpret/collective.h"
#include "gpu/ir/nan.h"
#include "gpu/ir/ops_helpers.h"

// How a type is computed with, kept in a lane, and put there.
#define TYPE(type, Computed, Kept, result)                                                         \
  typedef Computed Lane_##type;                                                                    \
  typedef Kept Kept_##type;                                                                        \
  __attribute__((unused)) static inline Kept keep_##type(Computed value) { return (Kept)(result); }
TYPE(none, int, int, value)
TYPE(pred, int32_t, int32_t, value != 0)
TYPE(mask, uint32_t, uint32_t, value & 1)
TYPE(u8, uint8_t, uint32_t, value)
TYPE(s8, int8_t, uint32_t, (uint8_t)value)
TYPE(u16, uint16_t, uint32_t, value)
TYPE(s16, int16_t, uint32_t, (uint16_t)value)
TYPE(u32, uint32_t, uint32_t, value)
TYPE(s32, int32_t, int32_t, value)
TYPE(u64, uint64_t, uint64_t, value)
TYPE(s64, int64_t, int64_t, value)
TYPE(f32, float, float, value) // any NaN: see plan/nans.c
TYPE(f64, double, double, value)

#define OPERAND(type, from)                                                                        \
  (__builtin_strcmp(#type, "none") ? (Lane_##type)(from)[lane] : (Lane_##type)0)
#define PRAGMA(text) _Pragma(#text)

#define ROW_OF(lanes, name, type, R, A, B, C, D, expression)                                       \
  __attribute__((always_inline)) void row##lanes##_##name##_##type(                                \
      Kept_##R *restrict out, const Kept_##A *restrict first, const Kept_##B *restrict second,     \
      const Kept_##C *restrict third, const Kept_##D *restrict fourth) {                           \
    enum { BITS = 8 * sizeof(Lane_##A) };                                                          \
    PRAGMA(clang loop vectorize_width(lanes) unroll(disable))                                      \
    for (unsigned lane = 0; lane < (lanes); lane++) {                                              \
      Lane_##A a = OPERAND(A, first);                                                              \
      Lane_##B b = OPERAND(B, second);                                                             \
      Lane_##C c = OPERAND(C, third);                                                              \
      Lane_##D d = OPERAND(D, fourth);                                                             \
      (void)b, (void)c, (void)d;                                                                   \
      out[lane] = keep_##R(WITH_CARDS_NAN((Lane_##R)(expression), a, b, c));                       \
    }                                                                                              \
  }

#ifdef __AVX512F__
#define WIDEST_ROW(...) ROW_OF(16, __VA_ARGS__)
#else
#define WIDEST_ROW(...)
#endif
#define ROW(name, type, R, A, B, C, D, flow, expression)                                           \
  ROW_OF(1, name, type, R, A, B, C, D, expression)                                                 \
  ROW_OF(8, name, type, R, A, B, C, D, expression)                                                 \
  WIDEST_ROW(name, type, R, A, B, C, D, expression)
#include "gpu/ir/ops.def"

// Of a chunk that begins at that lane of its warp: each lane's source, and whether it is in range.
#define SHUFFLE_OF(lanes)                                                                          \
  __attribute__((always_inline)) void shuffle##lanes(                                              \
      uint32_t *restrict sources, uint32_t *restrict in_range, CollectiveMode mode, unsigned span, \
      unsigned first, const uint32_t *restrict operands, const uint32_t *restrict clamps) {        \
    PRAGMA(clang loop vectorize_width(lanes) unroll(disable))                                      \
    for (unsigned lane = 0; lane < (lanes); lane++) {                                              \
      ShuffleSource source =                                                                       \
          shuffle_source(mode, span, first + lane, operands[lane], clamps[lane]);                  \
      sources[lane] = source.lane;                                                                 \
      in_range[lane] = source.is_in_range;                                                         \
    }                                                                                              \
  }
SHUFFLE_OF(8)
SHUFFLE_OF(16)

// Of an access whose chunks begin `beyond` their `firsts`.
__attribute__((always_inline)) void trail_add_chunks(const Trail *restrict own,
                                                     const uint64_t *restrict firsts,
                                                     uint64_t beyond, unsigned step, uint64_t lanes,
                                                     unsigned chunks, unsigned width) {
  const Trail trail = *own;
  uint64_t repeats = 0;
  PRAGMA(clang loop unroll(full))
  for (unsigned u = 0; u < MAX_CHUNKS; u++)
    if (u < chunks)
      repeats |= trail_add_row(trail, firsts[u] + beyond, step,
                               lanes >> u * width & (lane_bit(width) - 1));
  trail_close(trail, repeats);
}
