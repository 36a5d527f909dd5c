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

// And as a result: how to put one lane into `out`, and how to write `out` to its register.
#define RESULT(type, put, write)                                                                   \
  ALWAYS_INLINE void put_##type(Reg *out, LaneMask *mask, unsigned lane, Lane_##type value) {      \
    (void)out, (void)mask, (void)lane;                                                             \
    put;                                                                                           \
  }                                                                                                \
  ALWAYS_INLINE void finish_##type(const Warp *w, const Insn *in, const Reg *out, LaneMask mask) { \
    (void)out, (void)mask;                                                                         \
    write;                                                                                         \
  }
RESULT(pred, *mask |= value ? LANE_BITS[lane] : 0, write_mask(w, in, mask))
RESULT(mask, *mask = value, write_mask(w, in, mask))
RESULT(u16, out->u32[lane] = value, write_32(w, in, 0, out))
RESULT(s16, out->u32[lane] = (uint16_t)value, write_32(w, in, 0, out))
RESULT(u32, out->u32[lane] = value, write_32(w, in, 0, out))
RESULT(s32, out->u32[lane] = (uint32_t)value, write_32(w, in, 0, out))
RESULT(u64, out->u64[lane] = value, write_64(w, in, 0, out))
RESULT(s64, out->u64[lane] = (uint64_t)value, write_64(w, in, 0, out))
RESULT(f32, out->u32[lane] = isnan(value) ? INT32_MAX : bits_of_float(value),
       write_32(w, in, 0, out))
RESULT(f64, out->f64[lane] = value, write_64(w, in, 0, out))

#define ROW(name, type, R, A, B, C, D, flow, expression)                                           \
  static const Insn *exec_##name##_##type(Warp *w, const Insn *in) {                               \
    enum { BITS = 8 * sizeof(Lane_##A) };                                                          \
    {                                                                                              \
      Reg out;                                                                                     \
      LaneMask mask = 0;                                                                           \
      const Reg *first = reg(w, in->in[0]), *second = reg(w, in->in[1]);                           \
      const Reg *third = reg(w, in->in[2]), *fourth = reg(w, in->in[3]);                           \
      FOR_ALL_LANES (lane) {                                                                       \
        Lane_##A a = get_##A(first, lane);                                                         \
        Lane_##B b = get_##B(second, lane);                                                        \
        Lane_##C c = get_##C(third, lane);                                                         \
        Lane_##D d = get_##D(fourth, lane);                                                        \
        (void)b, (void)c, (void)d;                                                                 \
        put_##R(&out, &mask, lane, (Lane_##R)(expression));                                        \
      }                                                                                            \
      finish_##R(w, in, &out, mask);                                                               \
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
