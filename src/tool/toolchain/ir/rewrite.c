// Reviews the module by nvcc's rules, and passes each function through every rule in turn.
#include "tool/toolchain/ir/rewrite.h"

#include "base/alloc.h"
#include "tool/toolchain/ir/nvcc/review.h"
#include "tool/toolchain/ir/options.h"

static IrRule *const FUNCTION_RULES[] = {ir_drop_library_lines, ir_spare_bounds_tests,
                                         ir_deny_speculation, ir_allow_unset_arguments,
                                         ir_export_instantiation};
// The type tags go last, since the rules before them read them.
static IrRule *const INSTRUCTION_RULES[] = {ir_allow_unset_arguments, ir_believe_casts,
                                            ir_widen_copy, ir_align_array, ir_drop_type_tags};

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
    for (size_t i = 0; i < COUNT_OF(INSTRUCTION_RULES); i++)
      ir_apply_to_instructions(ir, function, INSTRUCTION_RULES[i]);
  }
}

bool ir_rewrite(LLVMModuleRef module, const char *const *options) {
  Arena arena = {0};
  Map sources = {0}, users_files = {0};
  LLVMContextRef context = LLVMGetModuleContext(module);
  Ir ir = {.arena = &arena,
           .context = context,
           .builder = LLVMCreateBuilderInContext(context),
           .module = module,
           .is_device = text_starts_with(LLVMGetTarget(module), "nvptx"),
           .options = options,
           .sources = &sources,
           .users_files = &users_files};
  bool is_legal = review_module(&ir);
  is_legal &= ir_lower_builtins(&ir);
  if (ir.is_device) rewrite_device_code(&ir);
  if (ir_option(&ir, OPTION_KEEP_TIMED_WORK)) ir_keep_timed_work(&ir);
  LLVMDisposeBuilder(ir.builder);
  map_free(&sources);
  map_free(&users_files);
  arena_free(&arena);
  return is_legal;
}
