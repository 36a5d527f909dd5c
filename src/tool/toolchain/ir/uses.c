// Finds the instructions that use a variable or a function. Clang reaches one through constant
// expressions: a cast to the generic address space, and the address of a field.
#include "tool/toolchain/ir/rules.h"

LLVMValueRef ir_without_casts(LLVMValueRef value) {
  while (LLVMIsAConstantExpr(value)) value = LLVMGetOperand(value, 0);
  return value;
}

static void add_uses(LLVMValueRef pointer, IrUses *uses) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user))
      add_uses(user, uses);
    else if (LLVMIsAInstruction(user))
      VEC_PUSH(uses, (IrUse){user, pointer});
  }
}

IrUses ir_find_uses(LLVMValueRef value) {
  IrUses uses = {0};
  add_uses(value, &uses);
  return uses;
}
