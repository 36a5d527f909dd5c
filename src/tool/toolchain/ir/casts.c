// Makes `*(int *)(bytes + n)` and `((double *)tile)[i]` one access each. Clang gives it the
// alignment of the array, and so splits it. nvcc believes the cast, and a card faults if the
// address is misaligned.
#include "tool/toolchain/ir/rules.h"

// 0 for a type that is no scalar of 2 to 8 bytes.
static unsigned scalar_bytes(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind != LLVMIntegerTypeKind)
    return kind == LLVMFloatTypeKind ? 4 : kind == LLVMDoubleTypeKind ? 8 : 0;
  unsigned bits = LLVMGetIntTypeWidth(type);
  return bits == 16 || bits == 32 || bits == 64 ? bits / 8 : 0;
}

static bool moves_pointer(LLVMValueRef pointer) {
  return LLVMIsAGetElementPtrInst(pointer) ||
         (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr);
}

static bool moves_char_pointer(const Ir *ir, LLVMValueRef pointer) {
  return moves_pointer(pointer) &&
         LLVMGetGEPSourceElementType(pointer) == LLVMInt8TypeInContext(ir->context);
}

static bool holds_struct(LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

bool ir_leads_into_array(LLVMValueRef pointer) {
  while (moves_pointer(pointer = ir_without_casts(pointer))) {
    if (holds_struct(LLVMGetGEPSourceElementType(pointer))) return false;
    pointer = LLVMGetOperand(pointer, 0);
  }
  return LLVMIsAGlobalVariable(pointer) && !holds_struct(LLVMGlobalGetValueType(pointer));
}

// The user's own accesses have a type tag, unlike those that pass arguments.
void ir_believe_casts(const Ir *ir, LLVMValueRef access) {
  bool is_store = LLVMIsAStoreInst(access);
  if (!is_store && !LLVMIsALoadInst(access)) return;
  unsigned bytes = scalar_bytes(LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access));
  if (LLVMGetAlignment(access) >= bytes) return;
  LLVMValueRef pointer = LLVMGetOperand(access, is_store ? 1 : 0);
  LLVMValueRef tag = LLVMGetMetadata(access, ir_metadata_kind(ir, "tbaa"));
  // A tag's first two types differ for a struct's member.
  if (tag && (moves_char_pointer(ir, pointer) ||
              (LLVMGetOperand(tag, 0) == LLVMGetOperand(tag, 1) && ir_leads_into_array(pointer))))
    LLVMSetAlignment(access, bytes);
}
