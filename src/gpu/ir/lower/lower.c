// Walks a kernel and the functions that it reaches, and hands each instruction to its rule.
#include "gpu/ir/lower/lower.h"

#include <pthread.h>
#include <stdio.h>

#include "base/demangle.h"

void refuse(Lowering *l, const char *format, ...) {
  if (l->failed) return;
  l->failed = true;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(l->diag->message, sizeof l->diag->message, format, arguments);
  va_end(arguments);
  l->diag->where = l->insn ? l->insn->where : l->function->where;
}

void refuse_instruction(Lowering *l) {
  refuse(l, "the virtual GPU does not support the instruction `%s`", l->insn->spelling);
}

void require_ptx_warp(Lowering *l) {
  if (l->graph->warp_size != PTX_WARP_SIZE)
    refuse(l, "the instruction `%s` is for warps of %d lanes, and this device's have %u",
           l->insn->spelling, PTX_WARP_SIZE, l->graph->warp_size);
}

static bool take_matching(Lowering *l, const char *text, size_t length, bool whole) {
  for (size_t i = 0; i < l->insn->modifier_count && i < 64; i++) {
    const char *modifier = l->insn->modifiers[i];
    if (l->taken_modifiers >> i & 1 || strncmp(modifier, text, length) != 0) continue;
    if (whole && modifier[length]) continue;
    l->taken_modifiers |= UINT64_C(1) << i;
    return true;
  }
  return false;
}

bool take(Lowering *l, const char *modifier) {
  return take_matching(l, modifier, strlen(modifier), true);
}

int take_one(Lowering *l, const char *choices) {
  for (int index = 0; *choices; index++) {
    size_t length = strcspn(choices, " ");
    if (take_matching(l, choices, length, true)) return index;
    choices += length + (choices[length] == ' ');
  }
  return -1;
}

void take_all(Lowering *l, const char *prefix) {
  while (take_matching(l, prefix, strlen(prefix), false)) continue;
}

static Map rules;

static void index_rules(void) {
  const LoweringRule *lists[] = {INTEGER_RULES, FLOAT_RULES,  NARROW_RULES, COMPARE_RULES,
                                 CONVERT_RULES, MEMORY_RULES, WARP_RULES,   CONTROL_RULES,
                                 MATRIX_RULES,  ASYNC_RULES,  PACKED_RULES};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (const LoweringRule *rule = lists[i]; rule->opcode; rule++) {
      char key[32];
      snprintf(key, sizeof key, "%s%s", rule->opcode,
               lists[i] == FLOAT_RULES    ? ".f"
               : lists[i] == NARROW_RULES ? ".h"
                                          : "");
      map_put_name(&rules, key, (void *)rule);
    }
}

// Arithmetic on floats has rules of its own, and so has that on 16-bit floats. An opcode without
// any is its row of ops.def, if it has one.
static const LoweringRule *rule_for(const PtxInstruction *insn) {
  static const LoweringRule as_row = {NULL, lower_as_row, 1};
  static pthread_once_t indexed = PTHREAD_ONCE_INIT;
  pthread_once(&indexed, index_rules);
  char key[32];
  bool has_narrow = is_narrow_float(insn->types[0]) || is_narrow_float(insn->types[1]);
  snprintf(key, sizeof key, "%s.%c", insn->opcode, has_narrow ? 'h' : 'f');
  bool is_float = has_narrow || insn->types[0] == PTX_F32 || insn->types[0] == PTX_F64;
  const LoweringRule *rule = is_float ? map_get_name(&rules, key) : NULL;
  if (!rule) rule = map_get_name(&rules, insn->opcode);
  return rule ? rule : &as_row;
}

static void jump_into(Lowering *l, uint32_t run) {
  jump_to(l, run);
  l->run = run;
}

static void lower_instruction(Lowering *l) {
  const PtxInstruction *insn = l->insn;
  const LoweringRule *rule = rule_for(insn);
  if (insn->operand_count < rule->operands) {
    refuse_instruction(l);
    return;
  }
  uint32_t after = NO_RUN;
  if (insn->guard && !is_opcode(l, "bra")) {
    after = graph_add_run(l->graph, l->function_index);
    branch_to(l, COMPUTE(l, OP_not_pred, read_operand(l, insn->guard, PTX_PRED)), after);
  }
  l->taken_modifiers = 0;
  l->cost = (Site){.unit = UNIT_INTEGER};
  rule->lower(l);
  l->cost = (Site){0};
  if ((size_t)__builtin_popcountll(l->taken_modifiers) != insn->modifier_count)
    refuse_instruction(l);
  if (after != NO_RUN) jump_into(l, after);
}

static void start_label_runs(Lowering *l, const PtxOperand *operands, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (operands[i].kind == OPERAND_LABEL) run_of_label(l, operands[i].index);
    if (operands[i].kind == OPERAND_LIST)
      start_label_runs(l, operands[i].items, operands[i].item_count);
  }
}

uint32_t run_of_label(Lowering *l, uint32_t instruction_index) {
  uint32_t *run = &l->runs_at[instruction_index];
  if (!*run) *run = graph_add_run(l->graph, l->function_index);
  return *run;
}

static void lower_body(Lowering *l) {
  const PtxFunction *function = l->function;
  for (size_t i = 0; i < function->instruction_count; i++)
    start_label_runs(l, function->instructions[i].operands,
                     function->instructions[i].operand_count);
  for (size_t i = 0; i <= function->instruction_count && !l->failed; i++) {
    if (l->runs_at[i]) jump_into(l, l->runs_at[i]);
    if (i == function->instruction_count) break;
    l->insn = &function->instructions[i];
    lower_instruction(l);
  }
  add_step(l, function->is_kernel ? OP_EXIT : OP_RETURN);
}

static void lower_function(Lowering *l, uint32_t index) {
  Graph *graph = l->graph;
  l->function_index = index;
  l->module = graph->functions.items[index].linked.module;
  l->function = graph->functions.items[index].linked.function;
  l->insn = NULL;
  l->run = graph->functions.items[index].entry = graph_add_run(graph, index);
  l->carry = graph_add_value(graph, WIDTH_32);
  l->first_register = (Value)graph->values.count;
  for (size_t i = 0; i < l->function->register_count; i++)
    graph_add_value(graph, width_of(l->function->registers[i]));
  l->storage = alloc_zeroed(l->function->variable_count, sizeof *l->storage);
  l->runs_at = alloc_zeroed(l->function->instruction_count + 1, sizeof *l->runs_at);
  place_variables(l);
  lower_body(l);
  free(l->storage);
  free(l->runs_at);
}

void require_function(Lowering *l, LinkedFunction linked) {
  uintptr_t key = (uintptr_t)linked.function;
  void **known = map_slot(&l->function_indices, &key, sizeof key);
  if (!*known) {
    size_t index = VEC_PUSH(&l->graph->functions, (DeviceFunction){.linked = linked});
    *known = arena_copy(&l->function_indices.keys, &index, sizeof index);
    return;
  }
  // Every cycle of calls leads back to a function that was met no later than its caller.
  l->may_recurse |= *(const size_t *)*known <= l->function_index;
}

bool lower_kernel(Graph *graph, LinkedFunction kernel, Diag *diag) {
  Lowering l = {.graph = graph, .diag = diag};
  KernelInfo *info = graph->info;
  const uint32_t *required = kernel.function->required_threads;
  info->name = demangle_function(graph->lasting, kernel.function->name);
  info->where = kernel.function->where;
  info->max_threads =
      required[0] ? required[0] * required[1] * required[2] : kernel.function->max_threads;
  VEC_PUSH(&graph->shared, (SharedVariable){"the dynamic shared memory", 0, NULL});
  require_function(&l, kernel);
  for (uint32_t i = 0; i < graph->functions.count && !l.failed; i++) lower_function(&l, i);
  graph->may_recurse = l.may_recurse || l.has_indirect_targets;
  map_free(&l.function_indices);
  map_free(&l.shared_indices);
  map_free(&l.variable_indices);
  return !l.failed;
}
