// A function that leads to a copy tells the runtime where its variables lie, so that a copy into or
// out of one can be held to its size.
#include <llvm-c/Target.h>

#include "base/pattern.h"
#include "tool/toolchain/ir/host/hooks.h"

static void note(const Ir *ir, LLVMValueRef variable) {
  LLVMTypeRef number = LLVMInt64TypeInContext(ir->context);
  uint64_t element_bytes =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), LLVMGetAllocatedType(variable));
  LLVMValueRef count = LLVMBuildZExt(ir->builder, LLVMGetOperand(variable, 0), number, "");
  // LLVM adds to a name after a dot, and Clang has names of its own for what the source has none.
  const char *name = ir_name(variable);
  name = pattern_matches("vla* ref.tmp* agg.tmp* *[0-9]", name) ? "" : name;
  HOOK(ir, "Local", hook_variable(ir, hook_number(ir, 0)), variable,
       LLVMBuildMul(ir->builder, count, hook_number(ir, element_bytes), ""),
       hook_string(ir, arena_string(ir->arena, name, strcspn(name, "."))));
}

// Variables of different scopes may share their place, so each says when it begins to live.
static void note_at_each_start(const Ir *ir, LLVMValueRef variable) {
  if (!LLVMIsAAllocaInst(variable) || !is_address_taken(variable)) return;
  IrUses uses = ir_find_uses(variable);
  bool has_start = false;
  VEC_FOR_EACH (use, &uses) {
    if (!calls_one_of(use->user, "llvm.lifetime.start*")) continue;
    LLVMPositionBuilderBefore(ir->builder, LLVMGetNextInstruction(use->user));
    note(ir, variable);
    has_start = true;
  }
  VEC_FREE(&uses);
  if (has_start) return;
  LLVMValueRef next = variable;
  while (LLVMIsAAllocaInst(next)) next = LLVMGetNextInstruction(next);
  LLVMPositionBuilderBefore(ir->builder, next);
  note(ir, variable);
}

void hooks_note_locals(const Ir *ir) {
  VEC(LLVMValueRef) leading = {0};
  Map seen = {0};
  FOR_EACH_FUNCTION (function, ir->module) {
    const char *name = ir_name(function);
    // The copy may be in another file.
    bool leads = LLVMIsDeclaration(function)
                     ? *name == 'c' && pattern_matches("cudaMemcpy* cublas[GS]et[VM]*", name)
                     : !strcmp(name, "main") && module_calls(ir, "cuda* __cuda*");
    if (leads) VEC_PUSH(&leading, *map_slot(&seen, &function, sizeof(LLVMValueRef)) = function);
  }
  for (size_t i = 0; i < leading.count; i++) {
    IrUses uses = ir_find_uses(leading.items[i]);
    VEC_FOR_EACH (use, &uses) {
      LLVMValueRef caller = ir_function_of(use->user);
      void **slot = map_slot(&seen, &caller, sizeof(LLVMValueRef));
      if (!*slot) VEC_PUSH(&leading, *slot = caller);
    }
    VEC_FREE(&uses);
    if (ir_is_users(ir, leading.items[i]))
      ir_apply_to_instructions(ir, leading.items[i], note_at_each_start);
  }
  VEC_FREE(&leading);
  map_free(&seen);
}
