// A variable that stays in memory, as an array does that is indexed at run time, gets one integer
// with a bit for each *part* of it that nothing has written. A part is an element if there are at
// most 64, and else several.
#include "tool/toolchain/ir/checks/unset.h"

typedef struct {
  const Ir *ir;
  IrPointers pointers;
  const char *description;
  unsigned part_shift;
  LLVMTypeRef type;
  LLVMValueRef unwritten; // where the bits are kept
} VariableParts;

// The description that the use fills the variable with, or NULL.
static const char *filling(VariableParts *parts, IrUse use) {
  bool is_store = LLVMIsAStoreInst(use.user);
  if (!is_store && !LLVMIsAMemSetInst(use.user)) return NULL;
  LLVMValueRef source = ir_unset_source(parts->ir, LLVMGetOperand(use.user, !is_store));
  if (!source || !LLVMIsAConstantInt(ir_offset_of(parts->ir, &parts->pointers, use.pointer)))
    return NULL;
  const char *own = ir_description(parts->ir, source);
  return !parts->description || !strcmp(own, parts->description) ? own : NULL;
}

static LLVMValueRef bits_of(const VariableParts *parts, uint64_t bits) {
  return LLVMConstInt(parts->type, bits & UINT64_MAX >> (64 - LLVMGetIntTypeWidth(parts->type)),
                      false);
}

static LLVMValueRef bit_at(const VariableParts *parts, uint64_t bit, LLVMValueRef offset) {
  LLVMBuilderRef builder = parts->ir->builder;
  LLVMValueRef part = LLVMBuildLShr(builder, offset, ir_word(parts->ir, parts->part_shift), "");
  return LLVMBuildShl(builder, bits_of(parts, bit), LLVMBuildZExt(builder, part, parts->type, ""),
                      "");
}

static LLVMValueRef touched_parts(const VariableParts *parts, LLVMValueRef access,
                                  LLVMValueRef offset, uint64_t bytes) {
  LLVMBuilderRef builder = parts->ir->builder;
  LLVMValueRef first = bit_at(parts, 1, offset);
  if (!LLVMIsACallInst(access) && bytes <= LLVMGetAlignment(access) &&
      bytes <= 1U << parts->part_shift)
    return first;
  LLVMValueRef last = LLVMBuildAdd(builder, offset, ir_word(parts->ir, bytes - 1), "");
  return LLVMBuildSub(builder, bit_at(parts, 2, last), first, "");
}

static LLVMValueRef covered_parts(const VariableParts *parts, uint64_t offset, uint64_t bytes) {
  uint64_t size = UINT64_C(1) << parts->part_shift, bits = 0, end = offset + bytes;
  if (end == parts->pointers.bytes) end = align_up(end, size);
  for (uint64_t part = align_up(offset, size) / size; part < end / size && part < 64; part++)
    bits |= UINT64_C(1) << part;
  return bits_of(parts, bits);
}

static bool is_harmless(IrUse use) {
  return LLVMIsAICmpInst(use.user) || text_starts_with(ir_callee_name(use.user), "llvm.lifetime") ||
         (LLVMIsAMemIntrinsic(use.user) && !ir_writes(use));
}

// What a call is given, or a copy of unknown length, counts as all written.
static void watch(Unset *unset, VariableParts *parts, IrUse use) {
  const Ir *ir = parts->ir;
  LLVMBuilderRef builder = ir->builder;
  LLVMValueRef length = ir_accessed_bytes(ir, use), now = bits_of(parts, 0);
  LLVMValueRef offset = length ? ir_offset_of(ir, &parts->pointers, use.pointer) : NULL;
  uint64_t bytes = length && LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : 0;
  bool fills = bytes && filling(parts, use);
  ir_go_before(ir, use.user);
  LLVMValueRef old = LLVMBuildLoad2(builder, parts->type, parts->unwritten, "");
  if (fills) {
    now = LLVMBuildOr(builder, old, covered_parts(parts, LLVMConstIntGetZExtValue(offset), bytes),
                      "");
  } else if (bytes) {
    LLVMValueRef touched = touched_parts(parts, use.user, offset, bytes);
    LLVMValueRef common = LLVMBuildAnd(builder, old, touched, "");
    if (LLVMIsALoadInst(use.user)) {
      LLVMValueRef is_unset = LLVMBuildIsNotNull(builder, common, "");
      if (ir_opcode(touched) != LLVMShl)
        is_unset = LLVMBuildAnd(builder, is_unset,
                                LLVMBuildICmp(builder, LLVMIntEQ, common, touched, ""), "");
      return unset_suspect(unset, use.user,
                           LLVMBuildSelect(builder, is_unset,
                                           unset_shadow(unset, parts->description), ir_word(ir, 0),
                                           ""));
    }
    now = LLVMBuildXor(builder, old, common, "");
  }
  LLVMBuildStore(builder, now, parts->unwritten);
}

// False if a pointer to it goes where it cannot be followed.
static bool choose_parts(VariableParts *parts) {
  const Ir *ir = parts->ir;
  uint64_t least = parts->pointers.bytes;
  VEC_FOR_EACH (use, &parts->pointers.uses) {
    if (is_harmless(*use) || LLVMIsACallInst(use->user)) continue;
    LLVMValueRef bytes = ir_accessed_bytes(ir, *use);
    if (!bytes) return false;
    if (LLVMConstIntGetZExtValue(bytes) < least) least = LLVMConstIntGetZExtValue(bytes);
  }
  while (UINT64_C(2) << parts->part_shift <= least ||
         UINT64_C(64) << parts->part_shift < parts->pointers.bytes)
    parts->part_shift++;
  parts->type = LLVMIntTypeInContext(
      ir->context, UINT64_C(32) << parts->part_shift < parts->pointers.bytes ? 64 : 32);
  return parts->pointers.is_whole;
}

void unset_watch_memory(Unset *unset, LLVMValueRef variable) {
  const Ir *ir = unset->ir;
  VariableParts parts = {ir, ir_find_pointers(ir, variable),
                         .description = ir_description(ir, variable)};
  IrValues fills = {0};
  VEC_FOR_EACH (use, &parts.pointers.uses) {
    const char *description = filling(&parts, *use);
    if (!description) continue;
    parts.description = description;
    VEC_PUSH(&fills, use->user);
  }
  if (fills.count && choose_parts(&parts)) {
    ir_go_before(ir, variable);
    parts.unwritten = LLVMBuildAlloca(ir->builder, parts.type, "");
    LLVMBuildStore(ir->builder, bits_of(&parts, 0), parts.unwritten);
    VEC_FOR_EACH (use, &parts.pointers.uses)
      if (!is_harmless(*use)) watch(unset, &parts, *use);
  }
  VEC_FOR_EACH (fill, &fills) LLVMInstructionEraseFromParent(*fill);
  VEC_FREE(&fills);
  ir_pointers_free(&parts.pointers);
}
