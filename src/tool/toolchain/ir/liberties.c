// What the optimizer may assume, where LLVM's own choice would mislead on a GPU.
#include "tool/toolchain/ir/rules.h"

void ir_add_attribute(const Ir *ir, LLVMValueRef value, const char *name, uint64_t number) {
  (LLVMIsAFunction(value) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
      value, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(ir->context, ir_attribute_kind(name), number));
}

// A load that is lifted out of its `if` races in threads that never read the variable. LLVM
// speculates none in a function meant for its race detector, and that mark alone adds no code.
void ir_deny_speculation(const Ir *ir, LLVMValueRef function) {
  ir_add_attribute(ir, function, "sanitize_thread", 0);
}

// LLVM takes a path for dead if it passes an unset variable to a function. A shuffle from the one
// lane that did set it is ordinary CUDA.
void ir_allow_unset_arguments(const Ir *ir, LLVMValueRef value) {
  (void)ir;
  bool is_call = LLVMIsACallInst(value);
  if (!is_call && !LLVMIsAFunction(value)) return;
  unsigned kind = ir_attribute_kind("noundef");
  unsigned count = is_call ? LLVMGetNumArgOperands(value) : LLVMCountParams(value);
  for (unsigned i = LLVMAttributeReturnIndex; i <= count; i++)
    (is_call ? LLVMRemoveCallSiteEnumAttribute : LLVMRemoveEnumAttributeAtIndex)(value, i, kind);
}

// nvcc assumes nothing from types about aliasing, and programs rely on that.
void ir_drop_type_tags(const Ir *ir, LLVMValueRef instruction) {
  LLVMSetMetadata(instruction, ir_metadata_kind(ir, "tbaa"), NULL);
  LLVMSetMetadata(instruction, ir_metadata_kind(ir, "tbaa.struct"), NULL);
}
