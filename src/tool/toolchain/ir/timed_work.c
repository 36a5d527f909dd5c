// A handout times a loop on the host and never reads its result. nvcc does not optimize host code
// unless asked to, so the loop runs. Here it is optimized, but each value that the user's code
// stores counts as used, at that point.
#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

// The program's timer may be in another file, so any name of that kind counts.
static bool reads_clock(const Ir *ir) {
  FOR_EACH_FUNCTION (function, ir->module) {
    const char *name = ir_name(function);
    if (LLVMIsDeclaration(function) &&
        !pattern_matches("time llvm.lifetime* *runtime_error*", name) &&
        pattern_matches_any_case("*time* *clock* *second* *watch* *tick* *rdtsc* *cyclecounter* "
                                 "getrusage",
                                 name))
      return true;
  }
  return false;
}

static bool fits_register(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMPointerTypeKind ||
         (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

// The empty assembly costs nothing, and leaves the optimizer free to keep variables in registers.
static void keep_stored_value(const Ir *ir, LLVMValueRef store) {
  LLVMValueRef value = LLVMIsAStoreInst(store) ? LLVMGetOperand(store, 0) : NULL;
  if (!value || !LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value)) return;
  LLVMTypeRef type = LLVMTypeOf(value);
  // An address that is merely passed along would pin a local struct to memory.
  bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  if (!fits_register(type) || (is_pointer && !ir_callee(value))) return;
  LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(ir->context), &type, 1, false);
  LLVMPositionBuilderBefore(ir->builder, store);
  LLVMValueRef nothing =
      LLVMGetInlineAsm(signature, "", 0, "X", 1, true, false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef use = LLVMBuildCall2(ir->builder, signature, nothing, &value, 1, "");
  ir_add_attribute(ir, use, "nounwind", 0);
  ir_add_attribute(ir, use, "memory", IR_ONLY_INACCESSIBLE_MEMORY);
}

void ir_keep_timed_work(const Ir *ir) {
  if (!reads_clock(ir)) return;
  FOR_EACH_FUNCTION (function, ir->module)
    if (ir_is_users(ir, function)) ir_apply_to_instructions(ir, function, keep_stored_value);
}
