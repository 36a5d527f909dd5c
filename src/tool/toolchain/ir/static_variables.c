// Keeps the static variables of code that a program loads through the driver API, which may read
// and write them by name. The optimizer would take one that no kernel writes for a constant.
#include "tool/toolchain/ir/rewrite.h"
#include "tool/toolchain/ir/rules.h"

void ir_keep_static_variables(const Ir *ir) {
  enum { GLOBAL_SPACE = 1, CONSTANT_SPACE = 4 };
  for (LLVMValueRef variable = LLVMGetFirstGlobal(ir->module); variable;
       variable = LLVMGetNextGlobal(variable)) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
    if (!text_starts_with(ir_name(variable), "_ZL") || !LLVMGetInitializer(variable) ||
        (space != GLOBAL_SPACE && space != CONSTANT_SPACE))
      continue;
    // Later versions of clang mark a __constant__ as they do a constant.
    if (LLVMIsGlobalConstant(variable) && !LLVMIsNull(LLVMGetInitializer(variable))) continue;
    LLVMSetGlobalConstant(variable, false);
    LLVMSetExternallyInitialized(variable, true);
    ir_mark_used(variable);
  }
}
