// Turns the branches of clang's -fsanitize=array-bounds into tests. Only those know the declared
// length of a row, or of an array in a struct.
#include "tool/toolchain/ir/checks/checks.h"

static const char HANDLER[] = "__ubsan_handle_out_of_bounds";

// data = {place, array's type, index's type}; type = {kind, width, name}
static const char *array_type(const Ir *ir, LLVMValueRef report) {
  LLVMValueRef data = LLVMGetInitializer(ir_without_casts(LLVMGetOperand(report, 0)));
  LLVMValueRef type = LLVMGetInitializer(ir_without_casts(LLVMGetOperand(data, 1)));
  size_t length;
  return ir_quote(ir, LLVMGetAsString(LLVMGetOperand(type, 2), &length));
}

static LLVMValueRef without_extension(LLVMValueRef index) {
  bool extends = LLVMIsASExtInst(index) || LLVMIsAZExtInst(index);
  return extends ? LLVMGetOperand(index, 0) : index;
}

// It goes to a member or an element of what its operand points to, and not to a neighbour.
static bool stays_within(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) > 2 &&
         LLVMIsNull(LLVMGetOperand(value, 1));
}

static LLVMValueRef find_element(LLVMBasicBlockRef block, LLVMValueRef index) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    if (LLVMIsAGetElementPtrInst(at) &&
        without_extension(LLVMGetOperand(at, (unsigned)LLVMGetNumOperands(at) - 1)) == index)
      return at;
  return NULL;
}

static bool is_accessed(const Ir *ir, LLVMValueRef element) {
  LLVMValueRef whole = element;
  while (stays_within(whole)) whole = LLVMGetOperand(whole, 0);
  bool found = false;
  FOR_EACH_USER(user, element) {
    bool accesses = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
                    (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == element);
    if (accesses && LLVMIsAAllocaInst(whole)) ir_note_tested(ir, user);
    found |= accesses || (stays_within(user) && is_accessed(ir, user));
  }
  return found;
}

// Clang lets `a[i]++` and `a[i].x` go one further, as it must `&a[i]`.
static void test_variable_index(const Ir *ir, LLVMValueRef report, LLVMValueRef comparison,
                                LLVMBasicBlockRef rest) {
  LLVMValueRef wide = LLVMGetOperand(comparison, 0), length = LLVMGetOperand(comparison, 1);
  if (!LLVMIsAConstantInt(length)) return;
  LLVMValueRef index = without_extension(wide), element = find_element(rest, index);
  bool accesses = element && is_accessed(ir, element), is_signed = !LLVMIsAZExtInst(wide);
  uint64_t limit = LLVMConstIntGetZExtValue(length) +
                   (!accesses && LLVMGetICmpPredicate(comparison) == LLVMIntULE);
  index = index == wide || limit > INT32_MAX
              ? wide
              : LLVMBuildIntCast2(ir->builder, index, ir_word_type(ir), is_signed, "");
  ir_add_test(ir,
              index == wide ? "check.index.s64"
              : is_signed   ? "check.index.s32"
                            : "check.index.u32",
              index, LLVMConstInt(LLVMTypeOf(index), limit, false),
              arena_format(ir->arena, ", %s", array_type(ir, report)));
}

// data's place = {file, line, column}, which is that of the array's name.
static void take_place(const Ir *ir, LLVMValueRef report) {
  LLVMMetadataRef near = LLVMInstructionGetDebugLoc(report);
  LLVMValueRef place =
      LLVMGetOperand(LLVMGetInitializer(ir_without_casts(LLVMGetOperand(report, 0))), 0);
  LLVMSetCurrentDebugLocation2(
      ir->builder, LLVMDIBuilderCreateDebugLocation(
                       ir->context, (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(place, 1)),
                       (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(place, 2)),
                       LLVMDILocationGetScope(near), LLVMDILocationGetInlinedAt(near)));
}

// Code without lines is a library's. Its accesses to the user's arrays are tested as pointers'.
static void replace_branch(const Ir *ir, LLVMValueRef report) {
  LLVMBasicBlockRef handler = LLVMGetInstructionParent(report);
  LLVMValueRef branch = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(handler)));
  LLVMValueRef condition = LLVMGetCondition(branch), index = LLVMGetOperand(report, 1);
  LLVMBasicBlockRef rest = LLVMGetSuccessor(branch, 0);
  ir_go_before(ir, branch);
  if (ir_is_users(ir, report)) {
    take_place(ir, report);
    if (LLVMIsAICmpInst(condition))
      test_variable_index(ir, report, condition, rest);
    else if (LLVMIsNull(condition) && LLVMIsAConstantInt(index))
      ir_add_test(ir, "check.index.s32", ir_word(ir, LLVMConstIntGetZExtValue(index)),
                  ir_word(ir, 0), arena_format(ir->arena, ", %s", array_type(ir, report)));
  }
  LLVMSetCondition(branch, LLVMConstAllOnes(LLVMTypeOf(condition)));
}

void ir_test_indices(const Ir *ir, LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function)
    if (!strcmp(ir_callee_name(instruction), HANDLER)) replace_branch(ir, instruction);
}
