// A tainted warp's instructions, one at a time: what each makes of undefined operands.
#include <string.h>

#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/taint.h"
#include "gpu/engine/interpret/undefined.h"
#include "gpu/ir/matrix.h"

void undefined_clear(Warp *w, Slot slot, LaneMask lanes) {
  if (*taint_coverage(w, slot) == COVERS_NOTHING) return;
  *taint_coverage(w, slot) = lanes == ALL_LANES ? COVERS_NOTHING : COVERS_SOME;
  Reg *bits = taint_bits(w, slot);
  if (lanes == ALL_LANES)
    memset(bits, 0, width_bytes(slot_width(slot)));
  else
    FOR_EACH_LANE (lane, lanes) reg_set_lane(bits, slot_width(slot), lane, 0);
}

static LaneMask find_undefined_lanes(const Warp *w, Slot slot) {
  static const Reg none;
  const Reg *bits = taint_bits(w, slot);
  Width width = slot_width(slot);
  if (width == WIDTH_PREDICATE) return bits->mask & w->active;
  if (memcmp(bits, &none, width_bytes(width)) == 0) return 0;
  LaneMask lanes = 0;
  FOR_EACH_LANE (lane, w->active) lanes |= (LaneMask)(reg_lane(bits, width, lane) != 0) << lane;
  return lanes;
}

static inline LaneMask undefined_lanes(const Warp *w, Slot slot) {
  uint8_t coverage = *taint_coverage(w, slot);
  if (coverage == COVERS_SOME) return find_undefined_lanes(w, slot);
  return coverage == COVERS_ALL ? w->active : 0;
}

static inline void use_inputs(Warp *w, const Insn *in, unsigned first, unsigned end, UseKind use) {
  for (unsigned k = first; k < end; k++)
    for (LaneMask left = undefined_lanes(w, in->in[k]); left;) {
      const uint8_t *origins = taint_origins(w, in->in[k]);
      uint8_t origin = origins[first_lane(left)];
      LaneMask same = 0;
      FOR_EACH_LANE (lane, left) same |= (LaneMask)(origins[lane] == origin) << lane;
      taint_announce_use(w, in, same, use, origin);
      left &= ~same;
    }
}

// The instruction's result if the inputs that `flipped` has a bit for had the opposite values in
// their undefined bits.
static void try_flipped(const Warp *w, const Insn *in, unsigned flipped, Reg *result) {
  Reg file[MAX_INPUTS + 1];
  Insn trial = *in;
  trial.keeps_idle = 0;
  for (unsigned k = 0; k < in->in_count; k++) {
    Width width = slot_width(in->in[k]);
    const Reg *value = reg(w, in->in[k]), *bits = taint_bits(w, in->in[k]);
    for (size_t i = 0; i < width_bytes(width) / sizeof(uint64_t); i++)
      file[k].u64[i] = value->u64[i] ^ (flipped >> k & 1 ? bits->u64[i] : 0);
    trial.in[k] = slot_make(WARP_FILE, width, k * (uint32_t)sizeof(Reg));
  }
  Width width = slot_width(in->out[0]);
  trial.out[0] = slot_make(WARP_FILE, width, MAX_INPUTS * (uint32_t)sizeof(Reg));
  memset(&file[MAX_INPUTS], 0, sizeof(Reg));
  Warp stand_in;
  for (unsigned tag = 0; tag < SLOT_TAGS; tag++) stand_in.files[tag] = (char *)file;
  stand_in.idle = 0;
  in->step(&stand_in, &trial);
  *result = file[MAX_INPUTS];
}

static bool is_whole_bytes(uint64_t bits) { return (bits & UINT64_MAX / 0xff) * 0xff == bits; }

// A bit of the result is undefined if it changes when undefined bits of the operands do. That
// gives every operation that moves bits its exact rule, from its own handler.
static void shade_moved_bits(const Warp *w, const Insn *in, const LaneMask *undefined, Shade *out) {
  Width width = slot_width(in->out[0]);
  Reg plain, flipped;
  try_flipped(w, in, 0, &plain);
  unsigned all = 0;
  for (unsigned k = 0; k < in->in_count; k++) {
    if (!undefined[k]) continue;
    unsigned trials[] = {1U << k, all | 1U << k};
    for (size_t i = 0; i < (all ? 2U : 1U); i++) {
      try_flipped(w, in, trials[i], &flipped);
      FOR_EACH_LANE (lane, undefined[k]) {
        uint64_t changed = reg_lane(&plain, width, lane) ^ reg_lane(&flipped, width, lane);
        if (changed & ~out[lane].bits) out[lane].origin = taint_origins(w, in->in[k])[lane];
        out[lane].bits |= changed;
      }
    }
    all |= 1U << k;
  }
  if (op_row(in->op)->flow == FLOW_SHIFTS_BITS)
    FOR_EACH_LANE (lane, w->active)
      out[lane].origin |= is_whole_bytes(out[lane].bits) ? 0 : COMPUTED;
}

// A compiler tests the upper field of a padded struct by comparing all 64 bits with a constant.
// Returns the lanes in which the undefined bits could change the outcome of such a comparison.
static LaneMask undecided_lanes(const Warp *w, const Insn *in, unsigned k, LaneMask lanes) {
  bool is_signed = in->op == OP_lt_s64 || in->op == OP_le_s64;
  bool is_strict = in->op == OP_lt_s64 || in->op == OP_lt_u64;
  if (!is_signed && !is_strict && in->op != OP_le_u64) return lanes;
  uint64_t bias = (uint64_t)is_signed << 63;
  FOR_EACH_LANE (lane, lanes) {
    uint64_t bits = taint_get(w, in->in[k], lane).bits, value = lane_get(w, in->in[k], lane) ^ bias;
    uint64_t other = lane_get(w, in->in[1 - k], lane) ^ bias, lowest = value & ~bits,
             highest = value | bits;
    // The outcome flips between `other` and its neighbour on one side.
    bool flips_below = is_strict == (k == 0);
    if (flips_below ? highest < other || lowest >= other : highest <= other || lowest > other)
      lanes ^= lane_bit(lane);
  }
  return lanes;
}

// A kernel that is warmed up or timed on unwritten memory does little else than this.
static const Insn *compute_all_undefined(Warp *w, const Insn *in, Slot cause, uint8_t added) {
  uint8_t origins[WARP_SIZE];
  memcpy(origins, taint_origins(w, cause), sizeof origins);
  FOR_ALL_LANES (lane) origins[lane] |= added;
  if (!in->step(w, in)) return NULL;
  for (unsigned k = 0; k < in->out_count; k++) {
    taint_cover(w, in->out[k]);
    memcpy(taint_origins(w, in->out[k]), origins, sizeof origins);
  }
  return in + 1;
}

static const Insn *compute_partly_undefined(Warp *w, const Insn *in) {
  LaneMask undefined[MAX_INPUTS], any = 0;
  for (unsigned k = 0; k < in->in_count; k++)
    any |= undefined[k] = undecided_lanes(w, in, k, undefined_lanes(w, in->in[k]));
  bool moves_bits = any && op_is_lanewise(in->op) && op_row(in->op)->flow != FLOW_COMPUTES;
  unsigned first = 0;
  while (any && !undefined[first]) first++;
  if (any && !moves_bits && undefined[first] == ALL_LANES)
    return compute_all_undefined(w, in, in->in[first], COMPUTED);
  Shade out[WARP_SIZE];
  if (any) memset(out, 0, sizeof out);
  if (moves_bits)
    shade_moved_bits(w, in, undefined, out);
  else
    for (unsigned k = in->in_count; k-- > 0;)
      FOR_EACH_LANE (lane, undefined[k]) {
        out[lane] = (Shade){UINT64_MAX, taint_origins(w, in->in[k])[lane] | COMPUTED};
      }
  if (!in->step(w, in)) return NULL;
  for (unsigned k = 0; k < in->out_count; k++) {
    undefined_clear(w, in->out[k], in->keeps_idle ? w->active : ALL_LANES);
    FOR_EACH_LANE (lane, any) taint_set(w, in->out[k], lane, out[lane]);
  }
  return in + 1;
}

static inline const Insn *compute(Warp *w, const Insn *in) {
  unsigned first = 0;
  while (first < in->in_count && *taint_coverage(w, in->in[first]) == COVERS_NOTHING) first++;
  if (first == in->in_count) {
    if (!in->step(w, in)) return NULL;
    for (unsigned k = 0; k < in->out_count; k++)
      undefined_clear(w, in->out[k], in->keeps_idle ? w->active : ALL_LANES);
    return in + 1;
  }
  bool is_move = in->op == OP_mov_u32 || in->op == OP_mov_u64;
  if (*taint_coverage(w, in->in[first]) != COVERS_ALL || w->active != ALL_LANES ||
      !op_is_lanewise(in->op) || slot_width(in->out[0]) == WIDTH_PREDICATE ||
      (!is_move && op_row(in->op)->flow != FLOW_COMPUTES))
    return compute_partly_undefined(w, in);
  return compute_all_undefined(w, in, in->in[first], is_move ? 0 : COMPUTED);
}

static const Insn *collect(Warp *w, const Insn *in) {
  uint32_t from = w->exchange.pc[first_lane(w->active)];
  bool is_shuffle = w->code[from].op == OP_COLLECTIVE && w->code[from].in_count == 4;
  FOR_EACH_LANE (lane, w->active) {
    Shade *shade = &w->taint->collected[lane];
    taint_set(w, in->out[0], lane, *shade);
    taint_set(w, in->out[1], lane, is_shuffle ? (Shade){0} : *shade);
    *shade = (Shade){0};
  }
  in->step(w, in);
  return in + 1;
}

// Spoils `result` if one element of the pair that `lane` holds in input `k` is undefined.
static void depend_on(const Warp *w, const Insn *in, unsigned k, unsigned lane, unsigned element,
                      Shade *result) {
  Shade pair = taint_get(w, in->in[k], lane);
  if ((uint32_t)(pair.bits >> 32 * element)) *result = (Shade){UINT32_MAX, pair.origin | COMPUTED};
}

// An element of d depends only on its row of a, its column of b and its element of c, so unwritten
// padding does no harm to the others.
static const Insn *multiply_matrices(Warp *w, const Insn *in) {
  Shade out[4][WARP_SIZE] = {0};
  for (unsigned k = 0; k < 4; k++)
    FOR_ALL_LANES (lane) {
      unsigned row = matrix_row(lane, k), column = matrix_column(lane, k);
      depend_on(w, in, MATRIX_C + k / 2, lane, k % 2, &out[k][lane]);
      for (unsigned i = 0; i < MATRIX_DEPTH; i++) {
        depend_on(w, in, MATRIX_A + i / 4, row % 8 * 4 + i % 4, row / 8, &out[k][lane]);
        depend_on(w, in, MATRIX_B, column * 4 + i % 4, i / 4, &out[k][lane]);
      }
    }
  if (!in->step(w, in)) return NULL;
  for (unsigned k = 0; k < 4; k++)
    FOR_ALL_LANES (lane) taint_set(w, in->out[k], lane, out[k][lane]);
  return in + 1;
}

static void hand_in(Warp *w, const Insn *in) {
  use_inputs(w, in, 0, 1, USE_BRANCH);
  if (in->in_count < 2) return;
  FOR_EACH_LANE (lane, w->active) w->taint->handed_in[lane] = taint_get(w, in->in[1], lane);
  use_inputs(w, in, 2, in->in_count, USE_ADDRESS);
}

// Gives the active lanes of a loaded register no value.
static void spoil(Warp *w, Slot slot, unsigned bytes, uint8_t origin) {
  uint64_t bits = UINT64_MAX >> (64 - 8 * bytes), value = POISON_WORD * (1 + (UINT64_C(1) << 32));
  if (w->active == ALL_LANES && bytes * WARP_SIZE == width_bytes(slot_width(slot))) {
    for (size_t i = 0; w->taint->moves_poison && i < bytes * WARP_SIZE / sizeof value; i++)
      reg(w, slot)->u64[i] = value;
    taint_cover(w, slot);
    memset(taint_origins(w, slot), origin, WARP_SIZE);
    return;
  }
  FOR_EACH_LANE (lane, w->active) {
    if (w->taint->moves_poison) lane_set(w, slot, lane, value & bits);
    taint_set(w, slot, lane, (Shade){bits, origin});
  }
}

static const Insn *load(Warp *w, const Insn *in) {
  for (unsigned k = 0; k < in->out_count; k++) undefined_clear(w, in->out[k], w->active);
  w->taint->moved = 0;
  const Insn *next = in->step(w, in);
  for (unsigned k = 0; w->taint->moved && k < in->out_count; k++)
    spoil(w, in->out[k], in->detail.access.element_bytes, w->taint->moved);
  return next;
}

// The origin of a register's active lanes, if they have only one and no defined bit. Otherwise 0.
static uint8_t only_origin(const Warp *w, Slot slot) {
  uint8_t origin = taint_origins(w, slot)[first_lane(w->active)];
  uint64_t bits = slot_width(slot) == WIDTH_64 ? UINT64_MAX : UINT32_MAX;
  FOR_EACH_LANE (lane, w->active) {
    Shade shade = taint_get(w, slot, lane);
    if ((shade.bits & bits) != bits || shade.origin != origin) return 0;
  }
  return origin;
}

bool undefined_is_storing(const Warp *w) { return w->taint->moved; }

// A fast handler asks about marks only in a region that has some gaps.
static bool will_be_admitted(const Warp *w, const Insn *in) {
  const Region *region = w->block->targets[in->shortcuts.target].region;
  const Region *remembered = memo_of(w, in)->region;
  return marks_prefix(region) < region->size && (!remembered || remembered == region);
}

static const Insn *store(Warp *w, const Insn *in) {
  LaneMask undefined = 0;
  for (unsigned k = ACCESS_DATA; k < in->in_count; k++) undefined |= undefined_lanes(w, in->in[k]);
  uint8_t origin = undefined && will_be_admitted(w, in) ? only_origin(w, in->in[ACCESS_DATA]) : 0;
  for (unsigned k = ACCESS_DATA + 1; origin && k < in->in_count; k++)
    if (only_origin(w, in->in[k]) != origin) origin = 0;
  w->taint->moved = origin;
  return undefined && !origin ? access_slowly(w, in) : in->step(w, in);
}

const Insn *undefined_step(Warp *w, const Insn *in) {
  if (op_is_access(in->op)) {
    use_inputs(w, in, ACCESS_INDEX, ACCESS_BASE, USE_ADDRESS);
    if (in->op != OP_ATOMIC) return in->op == OP_LOAD ? load(w, in) : store(w, in);
    use_inputs(w, in, ACCESS_DATA, in->in_count, USE_ATOMIC);
    return access_slowly(w, in);
  }
  if (in->op == OP_CHECK || in->op == OP_UNSET) return in->step(w, in);
  if (in->op == OP_COLLECT) return collect(w, in);
  if (in->op == OP_MATRIX) return multiply_matrices(w, in);
  if (in->op < OP_JUMP) {
    if (in->op == OP_MALLOC || in->op == OP_FREE) use_inputs(w, in, 0, 1, USE_ADDRESS);
    return compute(w, in);
  }
  if (in->op == OP_COLLECTIVE)
    hand_in(w, in);
  else
    use_inputs(w, in, 0, in->in_count, in->op == OP_CALL ? USE_ADDRESS : USE_BRANCH);
  return in->step(w, in);
}
