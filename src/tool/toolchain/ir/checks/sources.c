// Walks from a value back to all that it is computed from.
#include "tool/toolchain/ir/checks/checks.h"

static void add_sources(const Ir *ir, LLVMValueRef value, IrValues *sources) {
  if (LLVMIsAArgument(value)) {
    LLVMValueRef function = LLVMGetParamParent(value);
    unsigned number = 0;
    while (LLVMGetParam(function, number) != value) number++;
    // Those of a library's function are reached from the one call that matters.
    if (!ir_is_users(ir, function)) return;
    FOR_EACH_USER(call, function)
    if (ir_callee(call) == function && number < LLVMGetNumArgOperands(call))
      VEC_PUSH(sources, LLVMGetOperand(call, number));
    return;
  }
  LLVMValueRef callee = ir_callee(value);
  if (callee) {
    FOR_EACH_INSTRUCTION (end, callee)
      if (LLVMIsAReturnInst(end) && LLVMGetNumOperands(end))
        VEC_PUSH(sources, LLVMGetOperand(end, 0));
    if (ir_is_users(ir, callee)) return;
  }
  if (LLVMIsAAllocaInst(value)) FOR_EACH_USER(user, value)
  if (LLVMIsAStoreInst(user)) VEC_PUSH(sources, LLVMGetOperand(user, 0));
  for (int k = 0; k < LLVMGetNumOperands(value); k++)
    VEC_PUSH(sources, LLVMGetOperand(value, (unsigned)k));
}

void ir_visit_sources(const Ir *ir, LLVMValueRef value, Map *seen, IrVisitor *visit,
                      void *context) {
  IrValues left = {0};
  VEC_PUSH(&left, value);
  while (left.count) {
    value = left.items[--left.count];
    if ((LLVMIsAInstruction(value) || LLVMIsAArgument(value)) && ir_insert(seen, value) &&
        visit(context, value))
      add_sources(ir, value, &left);
  }
  VEC_FREE(&left);
}
