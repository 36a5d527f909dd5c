// PTX operands to values: registers, constants, special registers and the addresses of variables.
#include "base/demangle.h"
#include "base/text.h"
#include "gpu/ir/lower/lower.h"
#include "gpu/ir/windows.h"

static Value preset(Lowering *l, PresetKind kind, uint64_t bits) {
  return graph_preset(l->graph, WIDTH_32, (Preset){.kind = kind, .bits = bits});
}

static Value ptx_lane(Lowering *l) {
  Value lane = preset(l, PRESET_LANE, 0);
  if (l->graph->warp_size == PTX_WARP_SIZE) return lane;
  return COMPUTE(l, OP_and_u32, lane, constant32(l, PTX_WARP_SIZE - 1));
}

static Value lane_mask(Lowering *l, const char *relation) {
  static const struct {
    const char *name;
    uint32_t of_lane_0;
    bool inverted;
  } masks[] = {{"eq", 1, false},
               {"ge", UINT32_MAX, false},
               {"gt", UINT32_MAX - 1, false},
               {"lt", UINT32_MAX, true},
               {"le", UINT32_MAX - 1, true}};
  for (size_t i = 0; i < COUNT_OF(masks); i++) {
    if (strcmp(relation, masks[i].name) != 0) continue;
    Value mask = COMPUTE(l, OP_shl_u32, constant32(l, masks[i].of_lane_0), ptx_lane(l));
    return masks[i].inverted ? COMPUTE(l, OP_not_u32, mask) : mask;
  }
  return NO_VALUE;
}

static Value read_clock(Lowering *l, const char *name) {
  Step *step = add_step(l, OP_CLOCK);
  step->detail.clock.is_timer = text_starts_with(name, "%globaltimer");
  return add_output(l, step, WIDTH_64);
}

static const struct {
  const char *name;
  PresetKind kind;
  uint32_t bits;
} SPECIAL_PRESETS[] = {
#define AXES(name, kind)                                                                           \
  {name ".x", kind, 0}, {name ".y", kind, 1}, { name ".z", kind, 2 }
    AXES("%tid", PRESET_THREAD_INDEX),
    AXES("%ntid", PRESET_BLOCK_DIM),
    AXES("%ctaid", PRESET_BLOCK_INDEX),
    AXES("%nctaid", PRESET_GRID_DIM),
    {"%wave_lane", PRESET_LANE, 0}, // ours, for AMD's calls
    {"%warpid", PRESET_WARP, 0},
    {"%nwarpid", PRESET_CONSTANT, 64},
    {"%smid", PRESET_MULTIPROCESSOR, 0},
    {"%nsmid", PRESET_MULTIPROCESSORS, 0},
    {"%is_cooperative", PRESET_IS_COOPERATIVE, 0}, // ours, for cooperative groups
    {"%dynamic_smem_size", PRESET_DYNAMIC_SHARED_BYTES, 0},
    {"%total_smem_size", PRESET_SHARED_BYTES, 0},
};

Value special_register(Lowering *l, const char *name) {
  if (strcmp(name, "%laneid") == 0) return ptx_lane(l);
  for (size_t i = 0; i < COUNT_OF(SPECIAL_PRESETS); i++)
    if (strcmp(name, SPECIAL_PRESETS[i].name) == 0)
      return preset(l, SPECIAL_PRESETS[i].kind, SPECIAL_PRESETS[i].bits);
  static const char *const clocks[] = {"%clock", "%clock64", "%globaltimer", "%globaltimer_lo"};
  for (size_t i = 0; i < COUNT_OF(clocks); i++)
    if (strcmp(name, clocks[i]) == 0) return read_clock(l, name);
  if (strcmp(name, "%clock_hi") == 0 || strcmp(name, "%globaltimer_hi") == 0)
    return COMPUTE(l, OP_high_u64, read_clock(l, name));
  static const char prefix[] = "%lanemask_";
  Value mask = text_starts_with(name, prefix) ? lane_mask(l, name + strlen(prefix)) : NO_VALUE;
  if (!mask) refuse(l, "the virtual GPU does not support the special register `%s`", name);
  return mask;
}

static uint32_t shared_index(Lowering *l, const PtxVariable *variable) {
  Graph *graph = l->graph;
  if (!variable->bytes) {
    graph->shared.items[DYNAMIC_SHARED].name = demangle_variable(graph->lasting, variable->name);
    graph->uses_dynamic_shared = true;
    return DYNAMIC_SHARED;
  }
  uintptr_t own = (uintptr_t)variable;
  bool by_name = !variable->owner && variable->linkage != LINK_PRIVATE;
  uint32_t **known =
      (uint32_t **)(by_name ? map_slot(&l->shared_indices, variable->name, strlen(variable->name))
                            : map_slot(&l->shared_indices, &own, sizeof own));
  if (*known) return **known;
  if (graph->shared.count == MAX_SHARED_VARIABLES || variable->bytes > SHARED_SPACING / 2) {
    refuse(l, "a kernel can have at most %d __shared__ variables, of at most %u bytes each",
           MAX_SHARED_VARIABLES - 1, SHARED_SPACING / 2);
    return DYNAMIC_SHARED;
  }
  SharedVariable added = {demangle_variable(graph->lasting, variable->name),
                          (uint32_t)variable->bytes, variable};
  uint32_t index = (uint32_t)VEC_PUSH(&graph->shared, added);
  uint32_t *total = &graph->info->static_shared_bytes;
  *total = (uint32_t)align_up(*total, variable->alignment) + added.bytes;
  *known = arena_copy(&l->shared_indices.keys, &index, sizeof index);
  return index;
}

static Value frame_address(Lowering *l, const PtxVariable *variable, PtxSpace *space) {
  const Storage *place = variable->owner ? &l->storage[variable->index] : NULL;
  if (!place || !place->is_placed) {
    refuse(l, "the virtual GPU does not support this use of `%s`", variable->name);
    return NO_VALUE;
  }
  if (l->function->is_kernel && variable->index < l->function->parameter_count)
    return constant64(l, PARAMETER_BASE + place->offset);
  *space = PTX_LOCAL;
  Value address = constant64(l, STACK_BASE + place->offset);
  return l->function->is_kernel ? address
                                : COMPUTE(l, OP_add_u64, preset(l, PRESET_FRAME, 0), address);
}

// Where the variable lies is for whoever runs the kernel to say.
static Value global_address(Lowering *l, const PtxVariable *variable) {
  LinkedVariable linked = link_variable(l->module, variable);
  if (!linked.variable) {
    refuse(l, UNDEFINED_VARIABLE, demangle_variable(l->graph->lasting, variable->name));
    return NO_VALUE;
  }
  uintptr_t key = (uintptr_t)linked.variable;
  uint64_t **known = (uint64_t **)map_slot(&l->variable_indices, &key, sizeof key);
  if (!*known) {
    uint64_t index = VEC_PUSH(&l->graph->variables, linked);
    *known = arena_copy(&l->variable_indices.keys, &index, sizeof index);
  }
  return graph_preset(l->graph, WIDTH_64, (Preset){.kind = PRESET_VARIABLE, .bits = **known});
}

Value variable_address(Lowering *l, const PtxVariable *variable, PtxSpace *space) {
  *space = variable->space;
  if (*space == PTX_SHARED)
    return constant64(l, shared_variable_address(shared_index(l, variable)));
  if (*space == PTX_LOCAL || *space == PTX_PARAM) return frame_address(l, variable, space);
  return global_address(l, variable);
}

// PTX converts a floating-point literal to the type of its instruction.
static uint64_t literal_bits(const PtxOperand *operand, PtxType type) {
  union {
    uint64_t bits;
    float f32;
    double f64;
  } from = {operand->bits}, to = {0};
  if (operand->kind == OPERAND_F64 && ptx_type_bits(type) == 32)
    to.f32 = (float)from.f64;
  else if (operand->kind == OPERAND_F32 && type == PTX_F64)
    to.f64 = from.f32;
  else
    return operand->bits;
  return to.bits;
}

static Value register_value(Lowering *l, const PtxOperand *operand) {
  if (l->function->registers[operand->index] == PTX_B128) refuse_instruction(l);
  return l->first_register + operand->index;
}

Value read_operand(Lowering *l, const PtxOperand *operand, PtxType type) {
  Width width = width_of(type);
  PtxSpace space;
  Value value = NO_VALUE;
  switch (operand->kind) {
  case OPERAND_REGISTER: value = register_value(l, operand); break;
  case OPERAND_SPECIAL: value = special_register(l, operand->name); break;
  case OPERAND_INTEGER:
  case OPERAND_F32:
  case OPERAND_F64: value = graph_constant(l->graph, width, literal_bits(operand, type)); break;
  case OPERAND_FUNCTION:
    value = constant64(l, link_function_address(l->module, operand->function));
    break;
  case OPERAND_VARIABLE:
    value = variable_address(l, operand->variable, &space);
    if (operand->offset)
      value = COMPUTE(l, OP_add_u64, value, constant64(l, (uint64_t)operand->offset));
    break;
  default: break;
  }
  value = resize(l, value, width);
  return operand->negated ? COMPUTE(l, OP_not_pred, value) : value;
}

Value source(Lowering *l, size_t index, PtxType type) {
  if (index < l->insn->operand_count) return read_operand(l, &l->insn->operands[index], type);
  refuse_instruction(l);
  return NO_VALUE;
}

void write_operand(Lowering *l, const PtxOperand *operand, Value value, PtxType type) {
  if (operand->kind == OPERAND_SINK) return;
  if (operand->kind != OPERAND_REGISTER) {
    refuse_instruction(l);
    return;
  }
  PtxType declared = l->function->registers[operand->index];
  if (ptx_type_class(type) == 's' && ptx_type_bits(declared) > ptx_type_bits(type))
    value = extend(l, value, type, width_of(declared));
  move(l, register_value(l, operand), value);
}

void result(Lowering *l, Value value) { write_operand(l, &l->insn->operands[0], value, PTX_B32); }
