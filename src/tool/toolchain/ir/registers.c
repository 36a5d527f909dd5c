// Brings __maxnreg__ and -maxrregcount, which clang lacks, into the PTX. LLVM has read a kernel's
// annotations before a plugin can add any, so each bound becomes a pragma at its start.
#include <stdlib.h>

#include "tool/toolchain/ir/options.h"
#include "tool/toolchain/ir/rules.h"

// entry = {global, its annotation's text, file, line, its arguments}
static bool says(LLVMValueRef entry, const char *word) {
  size_t length;
  const char *text =
      LLVMGetAsString(LLVMGetInitializer(ir_without_casts(LLVMGetOperand(entry, 1))), &length);
  return !strcmp(text, word);
}

static bool is_defined(LLVMValueRef global) {
  return LLVMIsAFunction(global) && !LLVMIsDeclaration(global);
}

// It goes before any other, and the last holds.
static void set_bound(const Ir *ir, LLVMValueRef kernel, unsigned long long count) {
  const char *text = arena_format(ir->arena, ".pragma \"maxnreg\", %llu;", count);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(ir->context), NULL, 0, false);
  LLVMValueRef pragma = LLVMGetInlineAsm(type, text, strlen(text), "", 0, true, false,
                                         LLVMInlineAsmDialectATT, false);
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel));
  LLVMPositionBuilderBefore(ir->builder, first);
  LLVMValueRef call = LLVMBuildCall2(ir->builder, type, pragma, NULL, 0, "");
  ir_add_attribute(ir, call, "memory", IR_ONLY_INACCESSIBLE_MEMORY);
}

void ir_bound_registers(const Ir *ir) {
  LLVMValueRef list = LLVMGetNamedGlobal(ir->module, "llvm.global.annotations");
  if (!list) return;
  LLVMValueRef entries = LLVMGetInitializer(list);
  unsigned count = (unsigned)LLVMGetNumOperands(entries);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef entry = LLVMGetOperand(entries, i), kernel = LLVMGetOperand(entry, 0);
    if (!is_defined(kernel) || !says(entry, "__maxnreg__")) continue;
    LLVMValueRef arguments = LLVMGetInitializer(ir_without_casts(LLVMGetOperand(entry, 4)));
    LLVMValueRef bound = LLVMIsAConstantInt(LLVMGetAggregateElement(arguments, 0));
    if (bound) set_bound(ir, kernel, LLVMConstIntGetZExtValue(bound));
  }
  const char *for_all = ir_option(ir, OPTION_MAX_REGISTERS);
  for (unsigned i = 0; for_all && i < count; i++) {
    LLVMValueRef entry = LLVMGetOperand(entries, i), kernel = LLVMGetOperand(entry, 0);
    if (is_defined(kernel) && says(entry, "__global__"))
      set_bound(ir, kernel, strtoull(for_all, NULL, 10));
  }
}
