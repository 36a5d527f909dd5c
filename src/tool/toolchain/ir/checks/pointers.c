// Follows the pointers into a thread's own variable, and tests the accesses through them. Once
// calls are inlined this finds a helper's overrun, before the optimizer can erase it.
#include <inttypes.h>

#include "tool/toolchain/ir/checks/checks.h"

static const char TESTED[] = "warplab.tested";

void ir_note_tested(const Ir *ir, LLVMValueRef access) {
  LLVMSetMetadata(access, ir_metadata_kind(ir, TESTED),
                  LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, NULL, 0)));
}

static bool chooses(LLVMValueRef value) {
  return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static bool derives(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value) || chooses(value);
}

static bool has_foreign_operand(const Map *own, LLVMValueRef pointer) {
  unsigned first = LLVMIsASelectInst(pointer) != NULL;
  unsigned end = chooses(pointer) ? (unsigned)LLVMGetNumOperands(pointer) : 1;
  for (unsigned k = first; k < end; k++)
    if (!ir_lookup(own, LLVMGetOperand(pointer, k))) return true;
  return false;
}

static void disown(Map *own, LLVMValueRef pointer) {
  ir_enter(own, pointer, NULL);
  FOR_EACH_USER(user, pointer)
  if (ir_lookup(own, user)) disown(own, user);
}

// The variables are of one type.
static IrPointers find_pointers(const Ir *ir, const LLVMValueRef *variables, size_t count) {
  IrPointers found = {*variables, ir_bytes_of(ir, LLVMGetAllocatedType(*variables)),
                      .is_whole = true};
  IrValues all = {0};
  Map own = {0};
  for (size_t i = 0; i < count; i++) {
    VEC_PUSH(&all, variables[i]);
    ir_insert(&own, variables[i]);
    ir_enter(&found.offsets, variables[i], ir_word(ir, 0));
  }
  for (size_t i = 0; i < all.count; i++) FOR_EACH_USER(user, all.items[i])
  if (derives(user) && ir_insert(&own, user)) VEC_PUSH(&all, user);
  for (size_t i = count; i < all.count; i++) {
    if (!has_foreign_operand(&own, all.items[i])) continue;
    disown(&own, all.items[i]);
    found.is_whole = false;
  }
  VEC_FOR_EACH (pointer, &all) FOR_EACH_USER(user, *pointer)
  if (ir_lookup(&own, *pointer) && !derives(user)) VEC_PUSH(&found.uses, (IrUse){user, *pointer});
  VEC_FREE(&all);
  map_free(&own);
  return found;
}

IrPointers ir_find_pointers(const Ir *ir, LLVMValueRef variable) {
  return find_pointers(ir, &variable, 1);
}

void ir_pointers_free(IrPointers *pointers) {
  VEC_FREE(&pointers->uses);
  map_free(&pointers->offsets);
}

static LLVMValueRef add_indices(const Ir *ir, LLVMValueRef element, LLVMValueRef offset) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  ir_go_before(ir, element);
  for (unsigned k = 1; k < (unsigned)LLVMGetNumOperands(element); k++) {
    LLVMValueRef index = LLVMGetOperand(element, k), more;
    if (k > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
      more = ir_word(ir, LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), type, member));
      type = LLVMStructGetTypeAtIndex(type, member);
    } else {
      if (k > 1) type = LLVMGetElementType(type);
      more = LLVMBuildMul(ir->builder,
                          LLVMBuildIntCast2(ir->builder, index, ir_word_type(ir), true, ""),
                          ir_word(ir, ir_bytes_of(ir, type)), "");
    }
    offset = LLVMIsNull(offset) ? more : LLVMBuildAdd(ir->builder, offset, more, "");
  }
  return offset;
}

LLVMValueRef ir_offset_of(const Ir *ir, IrPointers *pointers, LLVMValueRef pointer) {
  LLVMValueRef offset = ir_lookup(&pointers->offsets, pointer);
  if (offset) return offset;
  if (LLVMIsAPHINode(pointer)) {
    ir_go_before(ir, pointer);
    ir_enter(&pointers->offsets, pointer, offset = LLVMBuildPhi(ir->builder, ir_word_type(ir), ""));
    for (unsigned k = 0; k < LLVMCountIncoming(pointer); k++) {
      LLVMValueRef arriving = ir_offset_of(ir, pointers, LLVMGetIncomingValue(pointer, k));
      LLVMAddIncoming(offset, &arriving, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, k)},
                      1);
    }
  } else if (LLVMIsASelectInst(pointer)) {
    LLVMValueRef one = ir_offset_of(ir, pointers, LLVMGetOperand(pointer, 1));
    LLVMValueRef other = ir_offset_of(ir, pointers, LLVMGetOperand(pointer, 2));
    ir_go_before(ir, pointer);
    offset = LLVMBuildSelect(ir->builder, LLVMGetOperand(pointer, 0), one, other, "");
  } else {
    offset = ir_offset_of(ir, pointers, LLVMGetOperand(pointer, 0));
    if (LLVMIsAGetElementPtrInst(pointer)) offset = add_indices(ir, pointer, offset);
  }
  ir_enter(&pointers->offsets, pointer, offset);
  return offset;
}

LLVMValueRef ir_accessed_bytes(const Ir *ir, IrUse use) {
  LLVMValueRef moved = use.user;
  if (LLVMIsAMemIntrinsic(use.user)) {
    ir_go_before(ir, use.user);
    return LLVMBuildIntCast2(ir->builder, LLVMGetOperand(use.user, 2), ir_word_type(ir), false, "");
  }
  if (LLVMIsAStoreInst(use.user) && LLVMGetOperand(use.user, 0) != use.pointer)
    moved = LLVMGetOperand(use.user, 0);
  else if (!LLVMIsALoadInst(use.user))
    return NULL;
  return ir_word(ir, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir->module), LLVMTypeOf(moved)));
}

static uint64_t element_bytes(const Ir *ir, LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
  return ir_bytes_of(ir, type);
}

// The test is of the access's last byte.
static void test_access(const Ir *ir, IrPointers *pointers, IrUse use, bool is_swapped) {
  LLVMValueRef bytes = ir_accessed_bytes(ir, use);
  if (!bytes) return;
  LLVMBuilderRef builder = ir->builder;
  LLVMValueRef offset = ir_offset_of(ir, pointers, use.pointer), zero = ir_word(ir, 0);
  ir_go_before(ir, use.user);
  LLVMValueRef last =
      LLVMBuildAdd(builder, offset, LLVMBuildSub(builder, bytes, ir_word(ir, 1), ""), "");
  if (LLVMIsAMemIntrinsic(use.user))
    last = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, bytes, ""), zero, last, "");
  if (LLVMIsAConstantInt(last) && LLVMConstIntGetZExtValue(last) < pointers->bytes) return;
  ir_add_test(ir,
              arena_format(ir->arena, "check.%s%s.s32", ir_writes(use) ? "write" : "read",
                           is_swapped ? ".swapped" : ""),
              last, ir_word(ir, pointers->bytes),
              arena_format(ir->arena, ", %" PRIu64 ", %s",
                           element_bytes(ir, LLVMGetAllocatedType(pointers->variable)),
                           ir_description(ir, pointers->variable)));
  // A copy may have its other side in another variable.
  if (!LLVMIsAMemIntrinsic(use.user)) ir_note_tested(ir, use.user);
}

// False if some pointers may lead elsewhere too.
static bool test_variables(const Ir *ir, const LLVMValueRef *variables, size_t count) {
  unsigned tested = ir_metadata_kind(ir, TESTED);
  IrPointers pointers = find_pointers(ir, variables, count);
  VEC_FOR_EACH (use, &pointers.uses)
    if (!LLVMGetMetadata(use->user, tested) && (count == 1 || !LLVMIsAMemIntrinsic(use->user)))
      test_access(ir, &pointers, *use, count > 1);
  ir_pointers_free(&pointers);
  return pointers.is_whole;
}

// Arrays of one type whose pointers are swapped, as rows are in dynamic programming, count as one.
bool ir_test_pointers(const Ir *ir, LLVMValueRef function) {
  bool has_any = false;
  IrValues swapped = {0};
  for (LLVMValueRef variable = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); variable;
       variable = LLVMGetNextInstruction(variable)) {
    if (!LLVMIsAAllocaInst(variable) || !ir_description(ir, variable)) continue;
    has_any = true;
    if (!test_variables(ir, &variable, 1) &&
        (!swapped.count || LLVMGetAllocatedType(variable) == LLVMGetAllocatedType(*swapped.items)))
      VEC_PUSH(&swapped, variable);
  }
  if (swapped.count > 1) test_variables(ir, swapped.items, swapped.count);
  VEC_FREE(&swapped);
  return has_any;
}
