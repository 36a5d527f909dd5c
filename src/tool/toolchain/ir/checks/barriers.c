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

// Whether the block ends in one of these statements.
static bool ends_in(const Ir *ir, LLVMBasicBlockRef block, const char *patterns) {
  IrPlace place = ir_place(ir, LLVMGetBasicBlockTerminator(block));
  const char *line = place.file ? ir_source_line(ir, place) : "";
  return place.column && place.column <= strlen(line) &&
         pattern_matches(patterns, line + place.column - 1);
}

// A `return` may lead to the end of a function's last `if` too.
static LLVMBasicBlockRef falls_before(const Ir *ir, LLVMBasicBlockRef block) {
  return ends_in(ir, LLVMGetPreviousBasicBlock(block), "return*") ? NULL : jump_before(block);
}

// The block after the next jump back to one in `passed`.
static LLVMBasicBlockRef end_of_loop(LLVMBasicBlockRef block, const Map *passed) {
  while ((block = LLVMGetNextBasicBlock(block)) && !ir_lookup(passed, jump_before(block))) continue;
  return block;
}

// The block after what some threads go around at the branch, or NULL if they return. `passed` has
// the blocks up to the branch's own.
static LLVMBasicBlockRef find_end(const Ir *ir, LLVMValueRef branch, const Map *passed) {
  for (unsigned k = 0; k < 2; k++) {
    LLVMBasicBlockRef way = LLVMGetSuccessor(branch, k);
    if (is_named(way, "for.body* while.body*")) return end_of_loop(way, passed);
    if (is_named(way, "if.end*"))
      return ends_in(ir, LLVMGetPreviousBasicBlock(way), "break* continue*")
                 ? end_of_loop(way, passed)
                 : way;
    if (!is_named(way, "if.else*")) continue;
    LLVMBasicBlockRef end = falls_before(ir, way);
    return is_named(end, "if.end*") && falls_before(ir, end) == end ? end : NULL;
  }
  return NULL;
}

static void count_threads(const Ir *ir, LLVMValueRef barrier, LLVMValueRef branch) {
  IrPlace own = ir_place(ir, barrier), condition = ir_place(ir, branch);
  const char *text = arena_format(ir->arena, "check.barrier %s, %u, %u; // %u:%u",
                                  ir_quote(ir, condition.file ? condition.file : ""),
                                  condition.line, condition.column, own.line, own.column);
  ir_go_before(ir, barrier);
  LLVMValueRef call = ir_add_ptx(ir, NULL, text, NULL, 0);
  LLVMRemoveCallSiteEnumAttribute(call, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                  ir_attribute_kind("memory"));
  ir_add_attribute(ir, call, "convergent", 0);
  LLVMInstructionEraseFromParent(barrier);
}

static unsigned count_calls(LLVMValueRef function) {
  unsigned count = 0;
  FOR_EACH_USER(user, function) count += LLVMIsAInstruction(user) != NULL;
  return count;
}

// A helper's barriers count too, if nothing else calls it.
static void find_barriers(const Ir *ir, LLVMBasicBlockRef block, LLVMBasicBlockRef end,
                          unsigned depth, IrValues *barriers) {
  for (; block && block != end; block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
      LLVMValueRef callee = ir_callee(at);
      if (!LLVMGetFirstUse(at) && is_barrier(ir, at, 0))
        VEC_PUSH(barriers, at);
      else if (callee && depth && ir_is_users(ir, callee) && count_calls(callee) == 1 &&
               callee != ir_function_of(at))
        find_barriers(ir, LLVMGetFirstBasicBlock(callee), NULL, depth - 1, barriers);
    }
}

static void test_statement(const Ir *ir, LLVMValueRef branch, LLVMBasicBlockRef end) {
  enum { DEEPEST = 3 };
  IrValues barriers = {0};
  find_barriers(ir, LLVMGetNextBasicBlock(LLVMGetInstructionParent(branch)), end, DEEPEST,
                &barriers);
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
