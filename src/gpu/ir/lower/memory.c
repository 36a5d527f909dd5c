// Loads, stores, atomics, fences, and conversions between address spaces.
#include "gpu/ir/lower/lower.h"
#include "gpu/ir/lower/texture.h"
#include "gpu/ir/windows.h"

PtxSpace take_space(Lowering *l) {
  static const PtxSpace spaces[] = {PTX_GENERIC, PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_SHARED,
                                    PTX_LOCAL,   PTX_PARAM,  PTX_PARAM, PTX_PARAM};
  return spaces[1 + take_one(l, "global const shared shared::cta local param param::entry "
                                "param::func")];
}

// A device function's parameters are on its stack.
static uint64_t window_of(const Lowering *l, PtxSpace space) {
  if (space == PTX_PARAM) return l->function->is_kernel ? PARAMETER_WINDOW : LOCAL_WINDOW;
  return space == PTX_SHARED ? SHARED_WINDOW : space == PTX_LOCAL ? LOCAL_WINDOW : 0;
}

static MemoryScope take_scope(Lowering *l) {
  return take_one(l, "cta gpu sys gl") == 0 ? SCOPE_BLOCK : SCOPE_DEVICE;
}

static MemoryOrder take_order(Lowering *l, MemoryOrder otherwise) {
  int order = take_one(l, "weak volatile relaxed acquire release acq_rel");
  // These bypass the first-level cache, and libraries use them to pass flags.
  if (take_one(l, "cg cv wt") >= 0 && order < 0) return ORDER_VOLATILE;
  return order < 0 ? otherwise : (MemoryOrder)order;
}

static void take_cache_hints(Lowering *l) {
  take(l, "nc");
  take_one(l, "ca cs lu wb");
  take_all(l, "L1::");
  take_all(l, "L2::");
}

LoweredAddress read_address(Lowering *l, const PtxOperand *operand, PtxSpace space) {
  LoweredAddress address = {NO_VALUE, (uint64_t)operand->offset, space};
  if (operand->kind != OPERAND_ADDRESS || operand->item_count != 1) {
    refuse_instruction(l);
    return address;
  }
  const PtxOperand *start = &operand->items[0];
  bool is_narrow =
      start->kind == OPERAND_REGISTER && ptx_type_bits(l->function->registers[start->index]) < 64;
  l->cost = (Site){0};
  if (start->kind == OPERAND_VARIABLE) {
    address.start = variable_address(l, start->variable, &address.space);
    address.offset += (uint64_t)start->offset;
  } else {
    address.start = read_operand(l, start, is_narrow ? PTX_U32 : PTX_U64);
  }
  return address;
}

Value whole_address(Lowering *l, LoweredAddress *address) {
  if (address->offset)
    address->start = COMPUTE(l, OP_add_u64, address->start, constant64(l, address->offset));
  address->offset = 0;
  return address->start;
}

// The window starts at a multiple of 2^32, so the low word of a generic address is the shared one.
LoweredAddress read_shared_address(Lowering *l, const PtxOperand *operand, PtxSpace space) {
  LoweredAddress address = read_address(l, operand, space);
  if (address.space != PTX_SHARED && address.space != PTX_GENERIC) refuse_instruction(l);
  return (LoweredAddress){resize(l, whole_address(l, &address), WIDTH_32), 0, PTX_SHARED};
}

Step access_at(Lowering *l, Op op, LoweredAddress address, unsigned element_bytes,
               unsigned elements) {
  Step step = {.op = op, .in_count = ACCESS_DATA};
  step.in[ACCESS_INDEX] = address.start;
  step.in[ACCESS_BASE] = constant64(l, 0);
  uint64_t window = window_of(l, address.space);
  step.detail.access =
      (AccessDetail){.window = window,
                     .wrap = window ? UINT32_MAX : UINT64_MAX,
                     .offset = address.offset,
                     .scale = 1,
                     .element_bytes = (uint8_t)element_bytes,
                     .elements = (uint8_t)elements,
                     .may_be_shared = address.space == PTX_SHARED || address.space == PTX_GENERIC};
  step.site = (Site){.unit = UNIT_MEMORY,
                     .access = (uint8_t)(ACCESS_LOAD + (op - OP_LOAD)),
                     .bytes = (uint8_t)(elements * element_bytes),
                     .element_bytes = (uint8_t)element_bytes,
                     .index_scale = 1};
  return step;
}

// The access of a load, store or atomic, under its modifiers.
static Step describe_access(Lowering *l, Op op, const PtxOperand *address, unsigned elements) {
  unsigned bits = ptx_type_bits(l->insn->types[0]);
  if (bits < 8 || bits > 64) refuse_instruction(l);
  Step step = access_at(l, op, read_address(l, address, take_space(l)), bits / 8, elements);
  step.site.order = (uint8_t)take_order(l, op == OP_ATOMIC ? ORDER_RELAXED : ORDER_WEAK);
  step.site.scope = (uint8_t)take_scope(l);
  step.polls = op != OP_STORE && step.site.order != ORDER_WEAK;
  take_cache_hints(l);
  return step;
}

Step *add_access(Lowering *l, Step access) {
  Step *step = add_step(l, access.op);
  access.site.where = step->site.where;
  access.site.spelling = step->site.spelling;
  *step = access;
  return step;
}

void access_values(Lowering *l, Op op, LoweredAddress address, unsigned element_bytes,
                   unsigned elements, Value *values) {
  Step access = access_at(l, op, address, element_bytes, elements);
  access.site.scope = SCOPE_DEVICE;
  Step *step = add_access(l, access);
  for (unsigned k = 0; k < elements; k++) {
    if (op == OP_LOAD)
      values[k] = add_output(l, step, element_bytes == 8 ? WIDTH_64 : WIDTH_32);
    else
      add_input(step, values[k]);
  }
}

// The registers of a load or store: one, or a vector of as many as .v2 or .v4 says.
static const PtxOperand *take_elements(Lowering *l, const PtxOperand *data, unsigned *count) {
  *count = 1U << (take_one(l, "v2 v4") + 1);
  if (data->kind == OPERAND_VECTOR && data->item_count == *count) return data->items;
  if (*count > 1) refuse_instruction(l);
  *count = 1;
  return data;
}

// The register that stands for an argument or result of a built-in function, or NO_VALUE.
static Value passed_in_register(Lowering *l, const PtxOperand *address) {
  if (address->kind != OPERAND_ADDRESS || !address->item_count) return NO_VALUE;
  const PtxVariable *variable = address->items[0].variable;
  if (address->items[0].kind != OPERAND_VARIABLE || !variable->owner) return NO_VALUE;
  Value value = l->storage[variable->index].value;
  if (value && (take_space(l) != PTX_PARAM || address->offset)) refuse_instruction(l);
  return value;
}

// A kernel's parameters are loaded one element at a time, so that each can become a preset.
static void load_elements(Lowering *l, Step access, unsigned count, Value *values) {
  AccessDetail *detail = &access.detail.access;
  Width width = width_of(l->insn->types[0]);
  bool splits = detail->window == PARAMETER_WINDOW;
  if (splits) {
    detail->elements = 1;
    access.site.bytes = detail->element_bytes;
  }
  Step *step = NULL;
  for (unsigned k = 0; k < count; k++, detail->offset += detail->element_bytes) {
    if (!step || splits) step = add_access(l, access);
    values[k] = add_output(l, step, width);
  }
}

// ld{.order}{.scope}{.space}{.hints}{.vector}.type d, [a]
static void lower_load(Lowering *l) {
  const PtxOperand *address = &l->insn->operands[1];
  unsigned count;
  const PtxOperand *to = take_elements(l, &l->insn->operands[0], &count);
  Value values[MAX_OUTPUTS] = {passed_in_register(l, address)};
  if (!values[0]) load_elements(l, describe_access(l, OP_LOAD, address, count), count, values);
  l->cost = (Site){0};
  for (unsigned k = 0; k < count; k++) write_operand(l, &to[k], values[k], l->insn->types[0]);
}

// st{.order}{.scope}{.space}{.hints}{.vector}.type [a], b
static void lower_store(Lowering *l) {
  PtxType type = l->insn->types[0];
  unsigned count;
  const PtxOperand *from = take_elements(l, &l->insn->operands[1], &count);
  Value argument = passed_in_register(l, &l->insn->operands[0]);
  if (argument) {
    move(l, argument, read_operand(l, from, type));
    return;
  }
  Step store = describe_access(l, OP_STORE, &l->insn->operands[0], count);
  for (unsigned k = 0; k < count; k++)
    add_input(&store, from[k].kind == OPERAND_SINK ? graph_constant(l->graph, width_of(type), 0)
                                                   : read_operand(l, &from[k], type));
  add_access(l, store);
}

// atom{.order}{.scope}{.space}.op.type d, [a], b{, c}, and red without d
static void lower_atomic(Lowering *l) {
  size_t first = is_opcode(l, "atom");
  PtxType type = l->insn->types[0];
  int op = take_one(l, "add min max inc dec and or xor exch cas");
  bool is_float = ptx_type_class(type) == 'f';
  if (op < 0 || (is_float && op != ATOMIC_ADD) || is_narrow_float(type) != take(l, "noftz") ||
      (ptx_type_bits(type) < 32 && !is_float && op != ATOMIC_CAS))
    refuse_instruction(l);
  Step atomic = describe_access(l, OP_ATOMIC, &l->insn->operands[first], 1);
  atomic.detail.access.atomic_op = (uint8_t)op;
  atomic.detail.access.atomic_type = (uint8_t)type;
  atomic.site.flops = is_float;
  atomic.site.is_double = type == PTX_F64;
  atomic.polls = first;
  add_input(&atomic, source(l, first + 1, type));
  if (op == ATOMIC_CAS) add_input(&atomic, source(l, first + 2, type));
  Step *step = add_access(l, atomic);
  if (first) result(l, add_output(l, step, width_of(type)));
}

// membar.scope and fence{.order}.scope
// fence.arrive.scope and fence.wait.scope are the virtual GPU's own. They stand for no instruction,
// and say that the next barrier is split: what it orders ends at the first, and begins at the
// second. Asynchronous copies here use the same path as other accesses, so fence.proxy.async has no
// work.
static void lower_fence(Lowering *l) {
  if (take(l, "proxy") && take(l, "async")) {
    take_space(l);
    return;
  }
  take_one(l, "sc acq_rel");
  int half = take_one(l, "wait arrive");
  l->cost = (Site){.unit = half < 0 ? UNIT_FENCE : UNIT_NONE,
                   .order = (uint8_t)(half < 0 ? ORDER_ACQ_REL : ORDER_ACQUIRE + half),
                   .scope = (uint8_t)take_scope(l)};
  add_step(l, OP_FENCE)->polls = true;
}

// cvta{.to}.space.size d, a
static void lower_cvta(Lowering *l) {
  bool to_space = take(l, "to");
  uint64_t window = window_of(l, take_space(l));
  l->cost.unit = UNIT_NONE;
  Value address = source(l, 1, PTX_U64);
  if (window) address = COMPUTE(l, OP_add_u64, address, constant64(l, to_space ? -window : window));
  result(l, address);
}

// isspacep.space p, a
static void lower_isspacep(Lowering *l) {
  PtxSpace space = take_space(l);
  uint64_t first = space == PTX_CONST   ? CONSTANT_WINDOW
                   : space == PTX_PARAM ? PARAMETER_WINDOW
                   : space == PTX_LOCAL ? LOCAL_WINDOW
                                        : SHARED_WINDOW;
  Value span = constant64(l, (space == PTX_GLOBAL ? CONSTANT_WINDOW - first : 0) + TERABYTE);
  Value offset = COMPUTE(l, OP_sub_u64, source(l, 1, PTX_U64), constant64(l, first - TERABYTE / 2));
  result(l, space == PTX_GLOBAL ? COMPUTE(l, OP_le_u64, span, offset)
                                : COMPUTE(l, OP_lt_u64, offset, span));
}

// A prefetch has no effect that a program can see, and cannot fault.
static void lower_prefetch(Lowering *l) {
  take_space(l);
  take_all(l, "L");
}

const LoweringRule MEMORY_RULES[] = {
    {"ld", lower_load, 2},
    {"ldu", lower_load, 2},
    {"st", lower_store, 2},
    {"atom", lower_atomic, 3},
    {"red", lower_atomic, 2},
    {"tex", lower_fetch, 2},
    {"tld4", lower_fetch, 2},
    {"txq", lower_texture_query, 2},
    {"suld", lower_surface_access, 2},
    {"sust", lower_surface_access, 2},
    {"membar", lower_fence, 0},
    {"fence", lower_fence, 0},
    {"cvta", lower_cvta, 2},
    {"isspacep", lower_isspacep, 2},
    {"prefetch", lower_prefetch, 1},
    {"prefetchu", lower_prefetch, 1},
    {0},
};
