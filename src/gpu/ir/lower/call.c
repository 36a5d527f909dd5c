// Frames and calls. A frame holds a function's results and parameters, then its local variables.
// The arguments of a call follow, and are the start of the callee's frame. The functions that the
// virtual GPU answers itself take their arguments in registers.
#include "base/demangle.h"
#include "gpu/ir/lower/lower.h"

enum { FRAME_ALIGNMENT = 16, MAX_FRAME_BYTES = 512 << 10, MAX_PARAMETER_BYTES = 32764 };
enum { RESULTS, CALLEE, ARGUMENTS }; // the operands of a call

typedef struct {
  const char *name;
  Op op;
  size_t arguments;
} Builtin;

static const Builtin BUILTINS[] = {
    {"vprintf", OP_PRINTF, 2},
    {"__assertfail", OP_ASSERT_FAIL, 5},
    {"malloc", OP_MALLOC, 1},
    {"free", OP_FREE, 1},
    {"__warplab_device_call", OP_DEVICE_CALL, 5},
    {"__warplab_device_poll", OP_DEVICE_CALL, 2},
    {"__warplab_expf", OP_library_exp_f32, 1},
    {"__warplab_exp2f", OP_ex2_f32, 1},
    {"__warplab_logf", OP_library_log_f32, 1},
    {"__warplab_log2f", OP_lg2_f32, 1},
    {"__warplab_tanhf", OP_tanh_f32, 1},
};

static bool is_answered_here(Lowering *l, const PtxOperand *callee) {
  return callee->kind == OPERAND_FUNCTION && !link_function(l->module, callee->function).function;
}

static uint32_t place(Lowering *l, const PtxVariable *variable, uint32_t at, uint32_t alignment) {
  at = (uint32_t)align_up(at, alignment < MAX_FRAME_BYTES ? alignment : MAX_FRAME_BYTES);
  if (variable->bytes > MAX_FRAME_BYTES || at + variable->bytes > MAX_FRAME_BYTES) {
    refuse(l, "a thread can have at most %d KB of local variables", MAX_FRAME_BYTES >> 10);
    return 0;
  }
  l->storage[variable->index] = (Storage){.is_placed = true, .offset = at};
  return at + (uint32_t)variable->bytes;
}

static void place_kernel_parameters(Lowering *l) {
  KernelInfo *info = l->graph->info;
  size_t count = l->function->parameter_count;
  KernelParameter *parameters = ARENA_NEW(l->graph->lasting, KernelParameter, count);
  for (size_t i = 0; i < count; i++) {
    const PtxVariable *variable = l->function->variables[i];
    info->parameter_bytes = place(l, variable, info->parameter_bytes, variable->alignment);
    parameters[i] = (KernelParameter){l->storage[i].offset, (uint32_t)variable->bytes};
  }
  if (info->parameter_bytes > MAX_PARAMETER_BYTES)
    refuse(l, "the kernel's parameters take %u bytes; at most %d", info->parameter_bytes,
           MAX_PARAMETER_BYTES);
  info->parameters = parameters;
  info->parameter_count = count;
}

// Returns where the call's arguments end.
static uint32_t place_call(Lowering *l, const PtxInstruction *call) {
  uint32_t end = l->frame_bytes;
  bool in_registers = is_answered_here(l, &call->operands[CALLEE]);
  for (int list = RESULTS; list <= ARGUMENTS; list += ARGUMENTS)
    for (size_t k = 0; k < call->operands[list].item_count; k++) {
      const PtxOperand *item = &call->operands[list].items[k];
      if (item->kind != OPERAND_VARIABLE || !item->variable->owner) continue;
      if (in_registers)
        l->storage[item->variable->index].value =
            graph_add_value(l->graph, item->variable->bytes > 4 ? WIDTH_64 : WIDTH_32);
      else
        end = place(l, item->variable, end, FRAME_ALIGNMENT);
    }
  return end > l->frame_bytes ? end : 0;
}

void place_variables(Lowering *l) {
  const PtxFunction *function = l->function;
  size_t passed = function->result_count + function->parameter_count;
  uint32_t end = 0;
  if (function->is_kernel) place_kernel_parameters(l);
  for (size_t i = function->is_kernel ? passed : 0; i < function->variable_count; i++) {
    const PtxVariable *variable = function->variables[i];
    if (i < passed || variable->space == PTX_LOCAL)
      end = place(l, variable, end, i < passed ? FRAME_ALIGNMENT : variable->alignment);
  }
  if (function->is_kernel) l->graph->info->local_bytes = end;
  l->frame_bytes = (uint32_t)align_up(end, FRAME_ALIGNMENT);
  for (size_t i = 0; i < function->instruction_count; i++) {
    const PtxInstruction *insn = &function->instructions[i];
    if (strcmp(insn->opcode, "call") != 0 || insn->operand_count != 3) continue;
    uint32_t call_end = place_call(l, insn);
    if (call_end > end) end = call_end;
  }
  l->graph->functions.items[l->function_index].stack_bytes = end;
}

static Value passed_value(Lowering *l, const PtxOperand *item) {
  if (item->kind == OPERAND_VARIABLE && item->variable->owner)
    return l->storage[item->variable->index].value;
  return read_operand(l, item, PTX_B64);
}

static void lower_builtin(Lowering *l, const char *name) {
  const PtxOperand *results = &l->insn->operands[RESULTS];
  const PtxOperand *arguments = &l->insn->operands[ARGUMENTS];
  const MathFunction *math = math_library_find(name);
  Op op = math && arguments->item_count <= MATH_OPERANDS ? OP_MATH : OP_NONE;
  for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
    if (strcmp(name, BUILTINS[i].name) == 0 && arguments->item_count == BUILTINS[i].arguments)
      op = BUILTINS[i].op;
  if (!op) {
    refuse(l, "the device function `%s` is called, but no file defines it",
           demangle_function(l->graph->lasting, name));
    return;
  }
  Value inputs[MAX_INPUTS];
  for (size_t k = 0; k < arguments->item_count; k++)
    inputs[k] = passed_value(l, &arguments->items[k]);
  const PtxOperand *to = results->item_count ? &results->items[0] : NULL;
  Value target = to && to->kind == OPERAND_VARIABLE ? passed_value(l, to) : NO_VALUE;
  Width width = target ? graph_value(l->graph, target)->width : WIDTH_64;
  l->cost =
      (Site){.unit = UNIT_LIBRARY, .flops = math != NULL, .is_double = math && width == WIDTH_64};
  Step *step = add_step(l, op);
  step->site.spelling = name;
  if (op == OP_MATH) step->detail.math = math;
  step->polls = strcmp(name, "__warplab_device_poll") == 0;
  for (size_t k = 0; k < arguments->item_count; k++) add_input(step, inputs[k]);
  Value value = add_output(l, step, width);
  if (target)
    move(l, target, value);
  else if (to)
    write_operand(l, to, value, PTX_B64);
}

static void require_indirect_targets(Lowering *l) {
  if (l->has_indirect_targets) return;
  l->has_indirect_targets = true;
  LinkedFunctions targets = link_indirect_targets(l->module->linker);
  VEC_FOR_EACH (target, &targets) require_function(l, *target);
  VEC_FREE(&targets);
}

// call{.uni} (results), function, (arguments)
void lower_call(Lowering *l) {
  take(l, "uni");
  const PtxOperand *callee = &l->insn->operands[CALLEE];
  if (is_answered_here(l, callee)) {
    lower_builtin(l, callee->function->name);
    return;
  }
  for (int list = RESULTS; list <= ARGUMENTS; list += ARGUMENTS)
    for (size_t k = 0; k < l->insn->operands[list].item_count; k++)
      if (l->insn->operands[list].items[k].kind != OPERAND_VARIABLE) refuse_instruction(l);
  if (callee->kind != OPERAND_FUNCTION)
    require_indirect_targets(l);
  else if (callee->function->is_kernel)
    refuse(l, "a kernel can be launched, but not called");
  else
    require_function(l, link_function(l->module, callee->function));
  Value address = read_operand(l, callee, PTX_B64);
  Step *call = add_step(l, OP_CALL);
  add_input(call, address);
  call->site.unit = UNIT_BRANCH;
  call->detail.control.frame_bytes = l->frame_bytes;
  continue_in_new_run(l);
}
