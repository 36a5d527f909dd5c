// The tensor cores' products, mma and wmma.mma. Each becomes steps of the one shape that
// gpu/ir/matrix.h lays out.
#include <fenv.h>

#include "gpu/ir/lower/fragment.h"
#include "gpu/ir/narrow.h"

MatrixShape begin_matrix_instruction(Lowering *l, const char *shapes) {
  int choice = take_one(l, shapes);
  if (choice < 0 || !take(l, "sync") || !take(l, "aligned")) {
    refuse_instruction(l);
    return (MatrixShape){0};
  }
  require_ptx_warp(l);
  l->cost = (Site){0};
  Value everyone = constant32(l, UINT32_MAX);
  meet(l, OP_COLLECTIVE, MATRIX_MEET, &everyone, 1)->site.unit = UNIT_NONE;
  while (choice--) shapes = strchr(shapes, ' ') + 1;
  char *rest;
  MatrixShape shape = {.m = (unsigned)strtoul(shapes + 1, &rest, 10)};
  shape.n = (unsigned)strtoul(rest + 1, &rest, 10);
  shape.k = *rest == 'k' ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
  return shape;
}

static bool is_byte(PtxType type) { return type == PTX_S8 || type == PTX_U8; }

bool is_wmma_factor(MatrixShape shape, PtxType type) {
  if (shape.k == 16) return type == PTX_F16 || type == PTX_BF16 || is_byte(type);
  return type == (shape.k == 8 ? PTX_TF32 : PTX_F64);
}

static const PtxOperand *fragment_operand(Lowering *l, size_t index, unsigned count, PtxType type) {
  const PtxOperand *operand = index < l->insn->operand_count ? &l->insn->operands[index] : NULL;
  if (operand && operand->kind == OPERAND_VECTOR && count && count <= MAX_FRAGMENT &&
      (operand->item_count == count || (type == PTX_F16 && operand->item_count == MAX_FRAGMENT)))
    return operand;
  refuse_instruction(l);
  return NULL;
}

Fragment read_fragment(Lowering *l, size_t operand, unsigned count, PtxType type) {
  Fragment fragment = {0};
  const PtxOperand *from = fragment_operand(l, operand, count, type);
  for (unsigned i = 0; from && i < count; i++)
    fragment.registers[i] = read_operand(l, &from->items[i], type == PTX_F64 ? type : PTX_F32);
  return fragment;
}

void write_fragment(Lowering *l, const Fragment *fragment, unsigned count, PtxType type) {
  const PtxOperand *to = fragment_operand(l, 0, count, type);
  for (size_t i = 0; to && i < to->item_count; i++)
    write_operand(l, &to->items[i], fragment->registers[i % count], PTX_B32);
}

Value lane_place(Lowering *l, Value per_group, Value per_thread) {
  Value lane = special_register(l, "%laneid");
  Value across =
      COMPUTE(l, OP_mul_lo_u32, COMPUTE(l, OP_and_u32, lane, constant32(l, 3)), per_thread);
  return COMPUTE(l, OP_mad_lo_u32, COMPUTE(l, OP_shr_u32, lane, constant32(l, 2)), per_group,
                 across);
}

Value exchange(Lowering *l, Value word, Value from_lane) {
  Value inputs[] = {constant32(l, UINT32_MAX), word, from_lane, constant32(l, PTX_WARP_SIZE - 1)};
  meet(l, OP_COLLECTIVE, SHUFFLE_IDX, inputs, 4)->site.unit = UNIT_NONE;
  return collect_results(l)->out[0];
}

typedef struct {
  MatrixShape shape;
  PtxType d, a, b, c;
  bool saturates;
} Product;

static bool has_valid_types(const Product *p) {
  if (is_byte(p->a)) return is_byte(p->b) && p->c == PTX_S32 && p->d == PTX_S32;
  if (p->a != p->b || p->saturates) return false;
  if (p->a == PTX_F16)
    return (p->c == PTX_F16 || p->c == PTX_F32) && (p->d == PTX_F16 || p->d == PTX_F32);
  if (p->a == PTX_F64) return p->c == PTX_F64 && p->d == PTX_F64 && p->shape.m == 8;
  return (p->a == PTX_BF16 || p->a == PTX_TF32) && p->c == PTX_F32 && p->d == PTX_F32;
}

static Value exchange_double(Lowering *l, Value value, Value from_lane) {
  Value low = exchange(l, COMPUTE(l, OP_low_u64, value), from_lane);
  return COMPUTE(l, OP_pack_u32, low, exchange(l, COMPUTE(l, OP_high_u64, value), from_lane));
}

// An 8 x 8 x 4 product of doubles is a chain of fused operations, in the order of k.
static void multiply_doubles(Lowering *l, Value a, Value b, Value sums[2], int rounding) {
  add_step(l, OP_MATRIX_ORDER);
  Value row = lane_place(l, constant32(l, 4), constant32(l, 0));
  Value column = lane_place(l, constant32(l, 0), constant32(l, 8));
  for (unsigned k = 0; k < 4; k++) {
    Value left = exchange_double(l, a, COMPUTE(l, OP_add_u32, row, constant32(l, k)));
    for (unsigned i = 0; i < 2; i++) {
      Value right = exchange_double(l, b, COMPUTE(l, OP_add_u32, column, constant32(l, 4 * i + k)));
      if (k + i == 0) l->cost = (Site){.unit = UNIT_TENSOR, .flops = 2 * 8 * 8 * 4 / PTX_WARP_SIZE};
      set_rounding(l, rounding);
      sums[i] = COMPUTE(l, OP_fma_f64, left, right, sums[i]);
      set_rounding(l, FE_TONEAREST);
    }
  }
}

// One step of 16 x 8, to a depth of 4 or 8 words. What a smaller product lacks is NO_VALUE.
static void multiply_tile(Lowering *l, const Product *p, unsigned depth, const Value *a,
                          const Value *b, Value sums[4]) {
  bool is_deep = depth == MATRIX_DEPTH;
  Value words[] = {a[0],
                   a[1],
                   is_deep ? a[2] : NO_VALUE,
                   is_deep ? a[3] : NO_VALUE,
                   b[0],
                   is_deep ? b[1] : NO_VALUE,
                   sums[0],
                   sums[1],
                   sums[2],
                   sums[3]};
  Value inputs[MATRIX_INPUTS], zero = constant32(l, 0);
  for (size_t k = 0; k < MATRIX_INPUTS; k++)
    inputs[k] = COMPUTE(l, OP_pack_u32, words[2 * k] ? words[2 * k] : zero,
                        words[2 * k + 1] ? words[2 * k + 1] : zero);
  unsigned products = (a[1] ? 16U : 8U) * MATRIX_COLUMNS * depth * 32 / ptx_type_bits(p->a);
  l->cost = (Site){.unit = UNIT_TENSOR, .flops = (uint16_t)(2 * products / PTX_WARP_SIZE)};
  Step *step = add_step(l, OP_MATRIX);
  step->detail.matrix = (MatrixDetail){.a_type = (uint8_t)p->a,
                                       .b_type = (uint8_t)p->b,
                                       .depth = (uint8_t)depth,
                                       .sums_halves = p->c == PTX_F16 && p->d == PTX_F16,
                                       .saturates = p->saturates};
  for (size_t k = 0; k < MATRIX_INPUTS; k++) add_input(step, inputs[k]);
  for (size_t k = 0; k < 4; k++) sums[k] = add_output(l, step, WIDTH_32);
}

// A product that is wider than it is tall is computed transposed, as its fragments are laid out.
static void multiply_tiles(Lowering *l, const Product *p, Fragment *a, Fragment *b, Value *sums) {
  bool is_transposed = p->shape.n > p->shape.m;
  const Value *tall = (is_transposed ? b : a)->registers,
              *slim = (is_transposed ? a : b)->registers;
  unsigned depth = p->shape.k * ptx_type_bits(p->a) / 32,
           tiles = 1 + (p->shape.m * p->shape.n > 128);
  if (depth != 4 && depth != MATRIX_DEPTH) refuse_instruction(l);
  for (size_t tile = 0; tile < tiles && !l->failed; tile++) {
    if (is_opcode(l, "wmma") && p->a == PTX_TF32)
      for (size_t part = 0; part < 2; part++)
        multiply_tile(l, p, 4, tall + 2 * part, slim + part, sums + 4 * tile);
    else
      multiply_tile(l, p, depth, tall, slim, sums + 4 * tile);
    if (p->shape.m == p->shape.n)
      slim += depth / 4;
    else
      tall += depth / 2;
  }
}

// A register for each element.
static Fragment read_addend(Lowering *l, const Product *p, unsigned count) {
  if (p->c != PTX_F16) return read_fragment(l, 3, count, p->c);
  Fragment pairs = read_fragment(l, 3, count / 2, PTX_B32), floats = {0};
  for (unsigned i = 0; i < count; i++) {
    Value half = COMPUTE(l, OP_bfe_u32, pairs.registers[i / 2], constant32(l, i % 2 ? 16 : 0),
                         constant32(l, 16));
    floats.registers[i] = COMPUTE(l, OP_to_f32_f16, half);
  }
  return floats;
}

static void write_sums(Lowering *l, const Product *p, Fragment *sums, unsigned count) {
  Value *d = sums->registers;
  if (p->d == PTX_F16) {
    for (unsigned i = 0; i < count && p->c != PTX_F16; i++)
      d[i] = COMPUTE(l, OP_from_f32_f16, d[i], constant32(l, NARROW_NEAREST));
    count /= 2;
    for (size_t i = 0; i < count; i++) d[i] = COMPUTE(l, OP_pack_u16, d[2 * i], d[2 * i + 1]);
  }
  write_fragment(l, sums, count, PTX_B32);
}

static void lower_product(Lowering *l, Product p) {
  MatrixShape shape = p.shape;
  p.saturates = take(l, "satfinite");
  if (!has_valid_types(&p)) refuse_instruction(l);
  if (l->failed) return;
  unsigned count = shape.m * shape.n / PTX_WARP_SIZE;
  Fragment a = read_fragment(l, 1, fragment_size(shape.m * shape.k, p.a), p.a);
  Fragment b = read_fragment(l, 2, fragment_size(shape.k * shape.n, p.b), p.b);
  Fragment sums = read_addend(l, &p, count);
  if (p.a == PTX_F64)
    multiply_doubles(l, a.registers[0], b.registers[0], sums.registers, take_rounding(l));
  else
    multiply_tiles(l, &p, &a, &b, sums.registers);
  if (!l->failed) write_sums(l, &p, &sums, count);
}

// mma.sync.aligned.shape.row.col{.satfinite}.dtype.atype.btype.ctype {d}, {a}, {b}, {c}
static void lower_mma(Lowering *l) {
  const PtxType *types = l->insn->types;
  MatrixShape shape =
      begin_matrix_instruction(l, "m16n8k4 m16n8k8 m16n8k16 m16n8k32 m8n8k16 m8n8k4");
  bool fits = shape.m == 16 || (shape.k == 4 ? types[1] == PTX_F64 : is_byte(types[1]));
  if (!fits || !take(l, "row") || !take(l, "col")) refuse_instruction(l);
  lower_product(l, (Product){shape, types[0], types[1], types[2], types[3], false});
}

// wmma.mma.sync.aligned.alayout.blayout.shape.dtype{.atype.btype}.ctype {d}, {a}, {b}, {c}
// Loading has already put each factor into one order, whatever its layout.
static void lower_wmma_product(Lowering *l) {
  const PtxType *types = l->insn->types;
  Product p = {
      begin_matrix_instruction(l, WMMA_SHAPES), types[0], types[1], types[2], types[3], false};
  if (!types[2]) p = (Product){p.shape, types[0], PTX_F16, PTX_F16, types[1], false};
  take_one(l, "row col");
  if (take_one(l, "row col") < 0 || !is_wmma_factor(p.shape, p.a) || p.a != p.b)
    refuse_instruction(l);
  lower_product(l, p);
}

static void lower_wmma(Lowering *l) {
  if (take(l, "mma"))
    lower_wmma_product(l);
  else
    lower_wmma_access(l, take_one(l, "load store") == 1);
}

const LoweringRule MATRIX_RULES[] = {
    {"mma", lower_mma, 4},
    {"wmma", lower_wmma, 2},
    {"ldmatrix", lower_matrix_access, 2},
    {"stmatrix", lower_matrix_access, 2},
    {"movmatrix", lower_matrix_move, 2},
    {0},
};
