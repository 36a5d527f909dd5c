// Makes `*(int *)(bytes + n)` one access of an int. Clang gives it the alignment of the char array,
// and so splits it into bytes. nvcc believes the cast, and a card faults if the address is
// misaligned.
#include "tool/toolchain/ir/rules.h"

// 0 for a type that is no scalar of 2 to 8 bytes.
static unsigned scalar_bytes(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind != LLVMIntegerTypeKind)
    return kind == LLVMFloatTypeKind ? 4 : kind == LLVMDoubleTypeKind ? 8 : 0;
  unsigned bits = LLVMGetIntTypeWidth(type);
  return bits == 16 || bits == 32 || bits == 64 ? bits / 8 : 0;
}

static bool moves_char_pointer(const Ir *ir, LLVMValueRef pointer) {
  bool moves = LLVMIsAGetElementPtrInst(pointer) ||
               (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr);
  return moves && LLVMGetGEPSourceElementType(pointer) == LLVMInt8TypeInContext(ir->context);
}

// The user's own accesses have a type tag, unlike those that pass arguments.
void ir_believe_casts(const Ir *ir, LLVMValueRef access) {
  bool is_store = LLVMIsAStoreInst(access);
  if (!is_store && !LLVMIsALoadInst(access)) return;
  unsigned bytes = scalar_bytes(LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access));
  if (LLVMGetAlignment(access) < bytes &&
      moves_char_pointer(ir, LLVMGetOperand(access, is_store ? 1 : 0)) &&
      LLVMGetMetadata(access, ir_metadata_kind(ir, "tbaa")))
    LLVMSetAlignment(access, bytes);
}
