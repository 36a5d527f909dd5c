// A handler for each row of ops.def.
#include "exec/simd/ops_helpers.h"
#include "exec/simd/simd.h"
#include "exec/simd/variants.h"

// For each type of the table: its C type, and how to get one lane of it from a register.
#define OPERAND(type, C, ...)                                                                      \
  typedef C Lane_##type;                                                                           \
  ALWAYS_INLINE C get_##type(const Reg *r, unsigned lane) {                                        \
    (void)r, (void)lane;                                                                           \
    return (C)(__VA_ARGS__);                                                                       \
  }
OPERAND(none, int, 0)
OPERAND(pred, int32_t, lane_fill(r->mask, lane))
OPERAND(mask, LaneMask, r->mask)
OPERAND(u8, uint8_t, r->u32[lane])
OPERAND(s8, int8_t, r->u32[lane])
OPERAND(u16, uint16_t, r->u32[lane])
OPERAND(s16, int16_t, r->u32[lane])
OPERAND(u32, uint32_t, r->u32[lane])
OPERAND(s32, int32_t, r->u32[lane])
OPERAND(u64, uint64_t, r->u64[lane])
OPERAND(s64, int64_t, r->u64[lane])
OPERAND(f32, float, r->f32[lane])
OPERAND(f64, double, r->f64[lane])

// And as a result: how to put one lane into its register. A predicate goes through `fills`.
#define RESULT(type, put)                                                                          \
  ALWAYS_INLINE void put_##type(Reg *to, int32_t *fills, unsigned lane, LaneMask kept,             \
                                Lane_##type value) {                                               \
    (void)to, (void)fills, (void)lane, (void)kept;                                                 \
    put;                                                                                           \
  }
RESULT(pred, fills[lane] = -(value != 0))
RESULT(mask, fills[0] = (int32_t)value)
RESULT(u16, put_32(to, lane, kept, value))
RESULT(s16, put_32(to, lane, kept, (uint16_t)value))
RESULT(u32, put_32(to, lane, kept, value))
RESULT(s32, put_32(to, lane, kept, (uint32_t)value))
RESULT(u64, put_64(to, lane, kept, value))
RESULT(s64, put_64(to, lane, kept, (uint64_t)value))
RESULT(f32, put_32(to, lane, kept, isnan(value) ? INT32_MAX : bits_of_float(value)))
RESULT(f64, put_64(to, lane, kept, bits_of_double(value)))

#define ROW(name, type, R, A, B, C, D, flow, expression)                                           \
  ALWAYS_INLINE LaneMask lanes_##name##_##type(const Warp *w, const Insn *in, LaneMask kept) {     \
    enum { BITS = 8 * sizeof(Lane_##A) };                                                          \
    const Reg *first = reg(w, in->in[0]), *second = reg(w, in->in[1]);                             \
    const Reg *third = reg(w, in->in[2]), *fourth = reg(w, in->in[3]);                             \
    Reg *to = reg(w, in->out[0]);                                                                  \
    int32_t fills[WARP_SIZE];                                                                      \
    INDEPENDENT FOR_ALL_LANES (lane) {                                                             \
      Lane_##A a = get_##A(first, lane);                                                           \
      Lane_##B b = get_##B(second, lane);                                                          \
      Lane_##C c = get_##C(third, lane);                                                           \
      Lane_##D d = get_##D(fourth, lane);                                                          \
      (void)b, (void)c, (void)d;                                                                   \
      put_##R(to, fills, lane, kept, (Lane_##R)(expression));                                      \
    }                                                                                              \
    return WIDTH_OF_##R != WIDTH_PREDICATE   ? 0                                                   \
           : WIDTH_OF_##A == WIDTH_PREDICATE ? (LaneMask)fills[0]                                  \
                                             : filled_lanes(fills);                                \
  }                                                                                                \
  static const Insn *exec_##name##_##type(Warp *w, const Insn *in) {                               \
    LaneMask kept = w->idle & in->keeps_idle;                                                      \
    if (WIDTH_OF_##R == WIDTH_PREDICATE) {                                                         \
      LaneMask *to = &reg(w, in->out[0])->mask;                                                    \
      *to = (lanes_##name##_##type(w, in, 0) & ~kept) | (*to & kept);                              \
    } else if (kept) {                                                                             \
      lanes_##name##_##type(w, in, kept);                                                          \
    } else {                                                                                       \
      lanes_##name##_##type(w, in, 0);                                                             \
    }                                                                                              \
    return run_next(w, in);                                                                        \
  }
#include "exec/ops.def"

Handler *SIMD_NAME(lanewise_handler)(const Insn *in) {
  static Handler *const handlers[] = {
#define ROW(name, type, ...) [OP_##name##_##type] = exec_##name##_##type,
#include "exec/ops.def"
  };
  return handlers[in->op];
}
