#include "tool/toolchain/ir/host/hooks.h"

#include <llvm-c/DebugInfo.h>

#include "base/pattern.h"

void hook_call(const Ir *ir, const char *name, LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef *types = ARENA_NEW(ir->arena, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(ir->context), types, count, false);
  const char *symbol = arena_format(ir->arena, HOOK_PREFIX "%s", name);
  LLVMValueRef hook = LLVMGetNamedFunction(ir->module, symbol);
  if (!hook) {
    hook = LLVMAddFunction(ir->module, symbol, signature);
    ir_add_attribute(ir, hook, "nounwind", 0);
  }
  LLVMBuildCall2(ir->builder, signature, hook, arguments, count, "");
}

LLVMValueRef hook_number(const Ir *ir, uint64_t number) {
  return LLVMConstInt(LLVMInt64TypeInContext(ir->context), number, false);
}

LLVMValueRef hook_null(const Ir *ir) {
  return LLVMConstNull(LLVMPointerTypeInContext(ir->context, 0));
}

LLVMValueRef hook_variable(const Ir *ir, LLVMValueRef value) {
  LLVMValueRef variable = LLVMAddGlobal(ir->module, LLVMTypeOf(value), "warplab.hook");
  LLVMSetInitializer(variable, value);
  LLVMSetLinkage(variable, LLVMPrivateLinkage);
  return variable;
}

LLVMValueRef hook_string(const Ir *ir, const char *text) {
  return hook_variable(ir, LLVMConstStringInContext2(ir->context, text, strlen(text), false));
}

void hook_go_to_entry(const Ir *ir, LLVMValueRef function) {
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(first)) first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(ir->builder, first);
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
}

bool module_calls(const Ir *ir, const char *patterns) {
  FOR_EACH_FUNCTION (function, ir->module)
    if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
        pattern_matches(patterns, ir_name(function)))
      return true;
  return false;
}

LLVMValueRef pointer_base(LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer)) pointer = LLVMGetOperand(pointer, 0);
  return ir_without_casts(pointer);
}

void hooks_add_stand_in(const Ir *ir, LLVMValueRef access, LLVMValueRef variable, bool writes) {
  LLVMPositionBuilderBefore(ir->builder, access);
  HOOK(ir, "StandIn", hook_variable(ir, hook_number(ir, 0)),
       hook_string(ir, ir_source_name(ir, variable)), hook_number(ir, writes));
}

bool calls_one_of(LLVMValueRef instruction, const char *patterns) {
  return ir_callee(instruction) && pattern_matches(patterns, ir_name(ir_callee(instruction)));
}

bool is_address_taken(LLVMValueRef variable) {
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_plain = LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) != variable
                                           : LLVMIsALoadInst(user) != NULL;
    if (!is_plain && !calls_one_of(user, "llvm.lifetime.*")) return true;
  }
  return false;
}
