// Makes a barrier count its threads if it stands inside an `if` or a loop whose condition depends
// on the thread. In PTX, skipping such a barrier looks just like an early `return`, which is common
// and harmless. Here clang's names for its basic blocks still tell the two apart.
#include "base/pattern.h"
#include "tool/toolchain/ir/checks/checks.h"

// Whether it is `__syncthreads()`, or a library's function that is no more than that.
static bool is_barrier(const Ir *ir, LLVMValueRef call, unsigned depth) {
  enum { DEEPEST = 4 };
  if (depth && text_starts_with(ir_ptx_of(call), "bar.sync 0;")) return true;
  LLVMValueRef callee = ir_callee(call);
  if (!callee || depth == DEEPEST || LLVMCountBasicBlocks(callee) != 1 ||
      !pattern_matches("*4sync* *__sync_block* *__warplab_syncthreadsI*", ir_name(callee)) ||
      ir_is_users(ir, callee))
    return false;
  FOR_EACH_INSTRUCTION (inner, callee)
    if (is_barrier(ir, inner, depth + 1)) return true;
  return false;
}

static bool look_for_thread(void *found, LLVMValueRef value) {
  *(bool *)found |= text_starts_with(ir_callee_name(value), "llvm.nvvm.read.ptx.sreg.tid");
  return !*(bool *)found && !strstr(ir_callee_name(value), "__warplab_syncthreads");
}

static bool depends_on_thread(const Ir *ir, LLVMValueRef condition) {
  Map seen = {0};
  bool found = false;
  ir_visit_sources(ir, condition, &seen, look_for_thread, &found);
  map_free(&seen);
  return found;
}

static bool is_named(LLVMBasicBlockRef block, const char *patterns) {
  return block && pattern_matches(patterns, LLVMGetBasicBlockName(block));
}

// Where the block before this one in the source jumps to, or NULL.
static LLVMBasicBlockRef jump_before(LLVMBasicBlockRef block) {
  LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetPreviousBasicBlock(block));
  return LLVMGetNumSuccessors(last) == 1 ? LLVMGetSuccessor(last, 0) : NULL;
}

// The same, unless the jump is a `return`. That may lead to the end of a function's last `if`.
static LLVMBasicBlockRef falls_before(const Ir *ir, LLVMBasicBlockRef block) {
  IrPlace place = ir_place(ir, LLVMGetBasicBlockTerminator(LLVMGetPreviousBasicBlock(block)));
  const char *line = place.file ? ir_source_line(ir, place) : "";
  bool returns = place.column && place.column <= strlen(line) &&
                 text_starts_with(line + place.column - 1, "return");
  return returns ? NULL : jump_before(block);
}

// The block after the statement that the branch leads into, or NULL if the threads that do not
// enter return. `passed` has the blocks up to the branch's own.
static LLVMBasicBlockRef find_end(const Ir *ir, LLVMValueRef branch, const Map *passed) {
  for (unsigned k = 0; k < 2; k++) {
    LLVMBasicBlockRef way = LLVMGetSuccessor(branch, k);
    if (is_named(way, "if.end*")) return way;
    if (is_named(way, "if.else*")) {
      LLVMBasicBlockRef end = falls_before(ir, way);
      return is_named(end, "if.end*") && falls_before(ir, end) == end ? end : NULL;
    }
    if (!is_named(way, "for.body* while.body*")) continue;
    while ((way = LLVMGetNextBasicBlock(way)) && !ir_lookup(passed, jump_before(way))) continue;
    return way;
  }
  return NULL;
}

static void count_threads(const Ir *ir, LLVMValueRef barrier, LLVMValueRef branch) {
  IrPlace own = ir_place(ir, barrier), condition = ir_place(ir, branch);
  const char *text = arena_format(ir->arena, "check.barrier %u, %u; // %u:%u", condition.line,
                                  condition.column, own.line, own.column);
  ir_go_before(ir, barrier);
  LLVMValueRef call = ir_add_ptx(ir, NULL, text, NULL, 0);
  LLVMRemoveCallSiteEnumAttribute(call, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                  ir_attribute_kind("memory"));
  ir_add_attribute(ir, call, "convergent", 0);
  LLVMInstructionEraseFromParent(barrier);
}

static void test_statement(const Ir *ir, LLVMValueRef branch, LLVMBasicBlockRef end) {
  IrValues barriers = {0};
  LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
  while ((block = LLVMGetNextBasicBlock(block)) && block != end)
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      if (!LLVMGetFirstUse(at) && is_barrier(ir, at, 0)) VEC_PUSH(&barriers, at);
  if (barriers.count && depends_on_thread(ir, LLVMGetCondition(branch)))
    VEC_FOR_EACH (barrier, &barriers) count_threads(ir, *barrier, branch);
  VEC_FREE(&barriers);
}

void ir_test_barriers(const Ir *ir, LLVMValueRef function) {
  if (!ir_is_users(ir, function)) return;
  Map passed = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    ir_insert(&passed, block);
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef end =
        LLVMIsABranchInst(last) && LLVMIsConditional(last) ? find_end(ir, last, &passed) : NULL;
    if (end) test_statement(ir, last, end);
  }
  map_free(&passed);
}
