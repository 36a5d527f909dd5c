// Moves, packing and conversions between types.
#include <fenv.h>

#include "gpu/ir/lower/lower.h"

static Value pack(Lowering *l, const PtxOperand *parts, size_t count, unsigned bits) {
  if (count == 1) return read_operand(l, parts, bits == 64 ? PTX_B64 : PTX_B32);
  Value low = pack(l, parts, count / 2, bits / 2);
  Value high = pack(l, parts + count / 2, count / 2, bits / 2);
  if (bits == 16) return COMPUTE(l, OP_prmt_u32, low, high, constant32(l, 0x4040));
  return COMPUTE(l, bits == 64 ? OP_pack_u32 : OP_pack_u16, low, high);
}

static void unpack(Lowering *l, const PtxOperand *parts, size_t count, unsigned bits, Value whole) {
  if (count == 1) {
    write_operand(l, parts, whole, PTX_B32);
    return;
  }
  Value low, high;
  if (bits == 64) {
    low = COMPUTE(l, OP_low_u64, whole);
    high = COMPUTE(l, OP_high_u64, whole);
  } else {
    low = COMPUTE(l, bits == 32 ? OP_extend_u16 : OP_extend_u8, whole);
    high = COMPUTE(l, OP_shr_u32, whole, constant32(l, bits / 2));
  }
  unpack(l, parts, count / 2, bits / 2, low);
  unpack(l, parts + count / 2, count / 2, bits / 2, high);
}

// mov.type d, a, where either may be {a vector} of two or four parts
static void lower_mov(Lowering *l) {
  PtxType type = l->insn->types[0];
  unsigned bits = ptx_type_bits(type);
  const PtxOperand *to = &l->insn->operands[0], *from = &l->insn->operands[1];
  const PtxOperand *vector = to->kind == OPERAND_VECTOR ? to : from;
  size_t count = vector->item_count;
  l->cost.unit = UNIT_NONE;
  if (vector->kind != OPERAND_VECTOR)
    result(l, source(l, 1, type));
  else if ((count != 1 && count != 2 && count != 4) || bits > 64 || bits < 8 * count)
    refuse_instruction(l);
  else if (vector == from)
    result(l, pack(l, from->items, count, bits));
  else
    unpack(l, to->items, count, bits, source(l, 1, type));
}

// Brings a value of `from`, extended to 64 bits, into the range of `to`.
static Value clamp(Lowering *l, Value value, PtxType to, PtxType from) {
  bool to_signed = ptx_type_class(to) == 's';
  uint64_t highest = UINT64_MAX >> (64 - ptx_type_bits(to) + to_signed);
  if (ptx_type_class(from) != 's') return COMPUTE(l, OP_min_u64, value, constant64(l, highest));
  value = COMPUTE(l, OP_max_s64, value, constant64(l, to_signed ? ~highest : 0));
  return highest > INT64_MAX ? value : COMPUTE(l, OP_min_s64, value, constant64(l, highest));
}

static Value integer_to_integer(Lowering *l, Value value, PtxType to, PtxType from) {
  if (take(l, "sat")) return clamp(l, extend(l, value, from, WIDTH_64), to, from);
  if (ptx_type_bits(to) > ptx_type_bits(from)) value = extend(l, value, from, width_of(to));
  return value;
}

Value round_to_whole(Lowering *l, Value value, PtxType type, bool then_truncated) {
  static const char *const names[] = {"rzi", "rni", "rmi", "rpi"};
  int mode = take_one(l, "rzi rni rmi rpi");
  return mode < 0 || (mode == 0 && then_truncated) ? value
                                                   : COMPUTE_AS(l, names[mode], type, value);
}

Value float_to_integer(Lowering *l, Value value, PtxType to, PtxType from) {
  static const char *const names[2][2] = {{"to_u32", "to_u64"}, {"to_s32", "to_s64"}};
  bool is_signed = ptx_type_class(to) == 's';
  unsigned bits = ptx_type_bits(to);
  take(l, "sat"); // implied
  value = round_to_whole(l, value, from, true);
  Value whole = COMPUTE_AS(l, names[is_signed][bits == 64], from, value);
  if (bits >= 32) return whole;
  PtxType word = is_signed ? PTX_S32 : PTX_U32;
  whole = clamp(l, extend(l, whole, word, WIDTH_64), to, word);
  if (from != PTX_F64) return whole;
  return COMPUTE(l, OP_selp_u32, constant32(l, 1U << (bits - 1)), whole,
                 COMPUTE(l, OP_notanumber_f64, value));
}

static Value to_float(Lowering *l, Value value, PtxType to, PtxType from) {
  if (ptx_type_bits(from) < 32) {
    value = extend(l, value, from, WIDTH_32);
    from = PTX_S32;
  }
  if (from == to) return round_to_whole(l, value, to, false);
  set_rounding(l, take_rounding(l));
  value = COMPUTE_AS(l, to == PTX_F32 ? "to_f32" : "to_f64", from, value);
  set_rounding(l, FE_TONEAREST);
  return value;
}

static bool is_float(PtxType type) { return type == PTX_F32 || type == PTX_F64; }
static bool is_integer(PtxType type) { return type >= PTX_U8 && type <= PTX_S64; }

// cvt.pack.sat.type.s32{.b32} d, a, b{, c}: a and then b are shifted into c from the right.
static void lower_packing_cvt(Lowering *l) {
  int tiny = take_one(l, "u2 s2 u4 s4"); // too narrow to be types of registers
  PtxType type = l->insn->types[0];
  unsigned bits = tiny < 0 ? ptx_type_bits(type) : tiny < 2 ? 2 : 4;
  bool is_signed = tiny < 0 ? ptx_type_class(type) == 's' : tiny % 2;
  if (!take(l, "sat") || bits < 2 || bits > 16 || (tiny < 0 && !is_integer(type))) {
    refuse_instruction(l);
    return;
  }
  uint32_t highest = (1U << (bits - is_signed)) - 1;
  Value packed = bits == 16 ? constant32(l, 0) : source(l, 3, PTX_B32);
  for (size_t operand = 1; operand <= 2; operand++) {
    Value part = COMPUTE(l, OP_min_s32, source(l, operand, PTX_S32), constant32(l, highest));
    part = COMPUTE(l, OP_max_s32, part, constant32(l, is_signed ? ~highest : 0));
    packed = COMPUTE(l, OP_bfi_u32, part, COMPUTE(l, OP_shl_u32, packed, constant32(l, bits)),
                     constant32(l, 0), constant32(l, bits));
  }
  write_operand(l, &l->insn->operands[0], packed, PTX_B32);
}

// cvt.rna.tf32.f32 d, a: to the nearest, and ties away from zero. A NaN only loses its low bits.
static Value to_tf32(Lowering *l, Value value) {
  Value raised = COMPUTE(l, OP_add_u32, value, constant32(l, 0x1000));
  value = COMPUTE(l, OP_selp_u32, value, raised, COMPUTE(l, OP_notanumber_f32, value));
  return COMPUTE(l, OP_and_u32, value, constant32(l, 0xffffe000));
}

// cvt{.rounding}{.ftz}{.sat}.dtype.atype d, a
static void lower_cvt(Lowering *l) {
  if (take(l, "pack")) {
    lower_packing_cvt(l);
    return;
  }
  PtxType to = l->insn->types[0], from = l->insn->types[1];
  if (to == PTX_TF32 && from == PTX_F32 && take(l, "rna")) {
    write_operand(l, &l->insn->operands[0], to_tf32(l, source(l, 1, from)), PTX_B32);
    return;
  }
  if (!(is_float(to) || is_integer(to)) || !(is_float(from) || is_integer(from))) {
    refuse_instruction(l);
    return;
  }
  if (is_float(to) || is_float(from)) l->cost.unit = UNIT_SPECIAL;
  bool ftz = take(l, "ftz");
  Value value = flush_if(l, ftz && from == PTX_F32, source(l, 1, from), from);
  if (is_float(to)) {
    // A card flushes by adding -0, which also replaces any NaN with its own.
    if (ftz && from == PTX_F32) value = COMPUTE(l, OP_add_f32, value, constant32(l, 0x80000000));
    value = flush_if(l, ftz && to == PTX_F32, to_float(l, value, to, from), to);
    if (take(l, "sat")) value = COMPUTE_AS(l, "sat", to, value);
  } else {
    value = is_float(from) ? float_to_integer(l, value, to, from)
                           : integer_to_integer(l, value, to, from);
    value = extend(l, value, to, width_of(to));
  }
  write_operand(l, &l->insn->operands[0], value, to);
}

const LoweringRule CONVERT_RULES[] = {{"mov", lower_mov, 2}, {"cvt", lower_cvt, 2}, {0}};
