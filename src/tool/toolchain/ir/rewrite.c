// Reviews the module by nvcc's rules, and passes each function through every rule in turn.
#include "tool/toolchain/ir/rewrite.h"

#include "base/alloc.h"
#include "tool/toolchain/ir/checks/checks.h"
#include "tool/toolchain/ir/host/hooks.h"
#include "tool/toolchain/ir/nvcc/review.h"
#include "tool/toolchain/ir/options.h"

static IrRule *const FUNCTION_RULES[] = {ir_drop_library_lines, ir_deny_speculation,
                                         ir_allow_unset_arguments, ir_export_instantiation};
// The type tags go last, since the rules before them read them.
static IrRule *const INSTRUCTION_RULES[] = {ir_allow_unset_arguments, ir_believe_casts,
                                            ir_widen_copy, ir_align_array, ir_drop_type_tags};

static IrRule *const CHECK_RULES[] = {ir_test_indices, ir_test_barriers, ir_test_lanes,
                                      ir_declare_variables};

const char *ir_option(const Ir *ir, const char *word) {
  for (const char *const *option = ir->options; *option; option++)
    if (text_starts_with(*option, word)) return *option + strlen(word);
  return NULL;
}

void ir_apply_to_instructions(const Ir *ir, LLVMValueRef function, IrRule *rule) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    for (LLVMValueRef next = LLVMGetFirstInstruction(block), instruction; (instruction = next);) {
      next = LLVMGetNextInstruction(instruction);
      rule(ir, instruction);
    }
  }
}

static void rewrite_device_code(const Ir *ir) {
  FOR_EACH_FUNCTION (function, ir->module) {
    if (LLVMGetIntrinsicID(function)) continue;
    for (size_t i = 0; i < COUNT_OF(FUNCTION_RULES); i++) FUNCTION_RULES[i](ir, function);
    for (size_t i = 0; i < COUNT_OF(CHECK_RULES) && ir_option(ir, OPTION_CHECK); i++)
      CHECK_RULES[i](ir, function);
    for (size_t i = 0; i < COUNT_OF(INSTRUCTION_RULES); i++)
      ir_apply_to_instructions(ir, function, INSTRUCTION_RULES[i]);
  }
}

typedef struct {
  Arena arena;
  Map sources, users_files;
} IrStore;

static Ir open_module(IrStore *store, LLVMModuleRef module, const char *const *options) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  return (Ir){.arena = &store->arena,
              .context = context,
              .builder = LLVMCreateBuilderInContext(context),
              .module = module,
              .is_device = text_starts_with(LLVMGetTarget(module), "nvptx"),
              .options = options,
              .sources = &store->sources,
              .users_files = &store->users_files};
}

static void close_module(const Ir *ir) {
  LLVMDisposeBuilder(ir->builder);
  map_free(ir->sources);
  map_free(ir->users_files);
  arena_free(ir->arena);
}

bool ir_rewrite(LLVMModuleRef module, const char *const *options) {
  IrStore store = {0};
  Ir ir = open_module(&store, module, options);
  if (ir.is_device) ir_bound_registers(&ir);
  bool is_legal = review_module(&ir);
  is_legal &= ir_lower_builtins(&ir);
  is_legal &= ir_lower_launches(&ir);
  if (ir.is_device) is_legal &= ir_refuse_narrow_masks(&ir);
  if (ir.is_device) rewrite_device_code(&ir);
  if (ir_option(&ir, OPTION_HOST_HOOKS)) hooks_describe_calls(&ir);
  if (ir_option(&ir, OPTION_KEEP_TIMED_WORK)) ir_keep_timed_work(&ir);
  if (ir_option(&ir, OPTION_KEEP_STATIC_VARIABLES)) ir_keep_static_variables(&ir);
  close_module(&ir);
  return is_legal;
}

static bool revisit(const Ir *ir, IrStage stage, LLVMValueRef function, const IrRanges *ranges) {
  bool is_checked = ir_option(ir, OPTION_CHECK);
  if (stage == IR_SIMPLIFIED) return ir_test_overflows(ir, is_checked), true;
  if (!is_checked) return false;
  if (stage == IR_INLINED) return ir_test_pointers(ir, function);
  bool has_changed = ir_drop_needless_tests(ir, function, ranges);
  if (stage == IR_UNROLLED) return has_changed;
  ir_follow_unset_values(ir, function);
  ir_emit_tests(ir, function);
  return true;
}

static bool add_late_hooks(const Ir *ir) {
  if (!ir_option(ir, OPTION_HOST_HOOKS)) return false;
  hooks_note_locals(ir);
  hooks_watch_accesses(ir);
  return true;
}

bool ir_revisit(IrStage stage, LLVMModuleRef module, LLVMValueRef function,
                const char *const *options, const IrRanges *ranges) {
  IrStore store = {0};
  Ir ir = open_module(&store, module, options);
  bool has_changed = stage == IR_FINISHED ? add_late_hooks(&ir)
                                          : ir.is_device && revisit(&ir, stage, function, ranges);
  close_module(&ir);
  return has_changed;
}
