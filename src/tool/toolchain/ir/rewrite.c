// Passes each function through every rule in turn.
#include "tool/toolchain/ir/rewrite.h"

#include "base/alloc.h"
#include "tool/toolchain/ir/rules.h"

static IrRule *const FUNCTION_RULES[] = {ir_drop_library_lines, ir_spare_bounds_tests,
                                         ir_deny_speculation, ir_allow_unset_arguments,
                                         ir_export_instantiation};
// The type tags go last, since the rules before them read them.
static IrRule *const INSTRUCTION_RULES[] = {ir_allow_unset_arguments, ir_believe_casts,
                                            ir_widen_copy, ir_align_array, ir_drop_type_tags};

void ir_apply_to_instructions(const Ir *ir, LLVMValueRef function, IrRule *rule) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    for (LLVMValueRef next = LLVMGetFirstInstruction(block), instruction; (instruction = next);) {
      next = LLVMGetNextInstruction(instruction);
      rule(ir, instruction);
    }
  }
}

static void rewrite_device_code(const Ir *ir, LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMGetIntrinsicID(function)) continue;
    for (size_t i = 0; i < COUNT_OF(FUNCTION_RULES); i++) FUNCTION_RULES[i](ir, function);
    for (size_t i = 0; i < COUNT_OF(INSTRUCTION_RULES); i++)
      ir_apply_to_instructions(ir, function, INSTRUCTION_RULES[i]);
  }
}

bool ir_rewrite(LLVMModuleRef module, const char *const *options) {
  (void)options;
  Arena arena = {0};
  LLVMContextRef context = LLVMGetModuleContext(module);
  Ir ir = {&arena, context, LLVMCreateBuilderInContext(context)};
  if (text_starts_with(LLVMGetTarget(module), "nvptx")) rewrite_device_code(&ir, module);
  LLVMDisposeBuilder(ir.builder);
  arena_free(&arena);
  return true;
}
