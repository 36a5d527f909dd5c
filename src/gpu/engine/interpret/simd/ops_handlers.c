// The two handlers of each row of ops.def.
#include "gpu/engine/interpret/simd/simd.h"
#include "gpu/engine/interpret/simd/variants.h"
#include "gpu/ir/nan.h"
#include "gpu/ir/ops_helpers.h"

// For each type of the table: its C type, and how to get one lane of it from a register.
#define OPERAND(type, C, ...)                                                                      \
  typedef C Lane_##type;                                                                           \
  ALWAYS_INLINE C get_##type(const Reg *r, unsigned lane) {                                        \
    (void)r, (void)lane;                                                                           \
    return (C)(__VA_ARGS__);                                                                       \
  }
OPERAND(none, int, 0)
OPERAND(pred, int32_t, lane_fill(r->mask, lane))
OPERAND(mask, PackedLanes, r->mask)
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
  ALWAYS_INLINE void put_##type(Reg *to, int32_t *fills, unsigned lane, Lane_##type value) {       \
    (void)to, (void)fills, (void)lane;                                                             \
    put;                                                                                           \
  }
RESULT(pred, fills[lane] = -(value != 0))
RESULT(mask, memcpy(fills, &value, sizeof value))
RESULT(u16, to->u32[lane] = value)
RESULT(s16, to->u32[lane] = (uint16_t)value)
RESULT(u32, to->u32[lane] = value)
RESULT(s32, to->u32[lane] = (uint32_t)value)
RESULT(u64, to->u64[lane] = value)
RESULT(s64, to->u64[lane] = (uint64_t)value)
RESULT(f32, to->u32[lane] = isnan(value) ? INT32_MAX : bits_of_float(value))
RESULT(f64, to->u64[lane] = bits_of_double(value))

__attribute__((noinline)) const Insn *SIMD_NAME(merge_result)(const Warp *w, const Insn *in,
                                                              unsigned k) {
  Reg *to = reg(w, in->out[k]);
  const Reg *from = &w->spare;
  LaneMask kept = w->idle;
  Width width = slot_width(in->out[k]);
  if (width == WIDTH_32)
    INDEPENDENT FOR_ALL_LANES (lane) to->u32[lane] ^=
        (to->u32[lane] ^ from->u32[lane]) & (uint32_t)~lane_fill(kept, lane);
  else if (width == WIDTH_64)
    INDEPENDENT FOR_ALL_LANES (lane) to->u64[lane] ^=
        (to->u64[lane] ^ from->u64[lane]) & (uint64_t)(int64_t)~lane_fill(kept, lane);
  else
    reg_set_lanes(to, ~kept, from->mask);
  return in + 1;
}

// Computes a row for all lanes of one warp.
typedef void RowLanes(Reg *to, const Reg *a, const Reg *b, const Reg *c, const Reg *d);

ALWAYS_INLINE const Insn *compute_for_warp(Warp *w, const Insn *in, RowLanes *lanes) {
  lanes(result_reg(w, in, 0), reg(w, in->in[0]), reg(w, in->in[1]), reg(w, in->in[2]),
        reg(w, in->in[3]));
  return finish_result(w, in, 0);
}

ALWAYS_INLINE void compute_for_gang(Block *block, const Insn *in, WarpMask warps, RowLanes *lanes) {
  if (in->is_steady && block->gang.is_in_step) {
    gang_compute_in_step(block, in, warps);
    return;
  }
  if (in->keeps_idle & warps & block->gang.with_idle_lanes) {
    gang_keep_idle_lanes(block, in, warps);
    return;
  }
  GangReg to = gang_reg(block, in->out[0]), a = gang_reg(block, in->in[0]);
  GangReg b = gang_reg(block, in->in[1]), c = gang_reg(block, in->in[2]);
  GangReg d = gang_reg(block, in->in[3]);
  FOR_EACH_WARP (i, warps)
    lanes(reg_of_warp(to, i), reg_of_warp(a, i), reg_of_warp(b, i), reg_of_warp(c, i),
          reg_of_warp(d, i));
  gang_run_next(block, in);
}

#define ROW(name, type, R, A, B, C, D, flow, expression)                                           \
  ALWAYS_INLINE void lanes_##name##_##type(Reg *to, const Reg *first, const Reg *second,           \
                                           const Reg *third, const Reg *fourth) {                  \
    enum { BITS = 8 * sizeof(Lane_##A) };                                                          \
    int32_t fills[WARP_SIZE];                                                                      \
    INDEPENDENT FOR_ALL_LANES (lane) {                                                             \
      Lane_##A a = get_##A(first, lane);                                                           \
      Lane_##B b = get_##B(second, lane);                                                          \
      Lane_##C c = get_##C(third, lane);                                                           \
      Lane_##D d = get_##D(fourth, lane);                                                          \
      (void)b, (void)c, (void)d;                                                                   \
      put_##R(to, fills, lane, WITH_CARDS_NAN((Lane_##R)(expression), a, b, c));                   \
    }                                                                                              \
    if (WIDTH_OF_##R != WIDTH_PREDICATE) return;                                                   \
    to->mask =                                                                                     \
        WIDTH_OF_##A == WIDTH_PREDICATE ? *(const PackedLanes *)fills : filled_lanes(fills);       \
  }                                                                                                \
  static const Insn *exec_##name##_##type(Warp *w, const Insn *in) {                               \
    return compute_for_warp(w, in, lanes_##name##_##type);                                         \
  }                                                                                                \
  static void gang_##name##_##type(Block *block, const Insn *in, WarpMask warps) {                 \
    compute_for_gang(block, in, warps, lanes_##name##_##type);                                     \
  }
#include "gpu/ir/ops.def"

void SIMD_NAME(choose_lanewise)(Insn *in) {
  static const struct {
    Handler *step;
    GangHandler *run;
  } handlers[] = {
#define ROW(name, type, ...) [OP_##name##_##type] = {exec_##name##_##type, gang_##name##_##type},
#include "gpu/ir/ops.def"
  };
  in->step = handlers[in->op].step;
  in->run = handlers[in->op].run;
}
