// A module comes in as clang made it, unoptimized, and is changed in place. Device code goes out
// closer to what nvcc would make of it. This runs inside clang, as a plugin.
#pragma once
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

// Device code must carry the type tags of -new-struct-path-tbaa. `options` has the WORD of each
// `-mllvm -warplab=WORD`, and then NULL. With false, the errors are on standard error.
bool ir_rewrite(LLVMModuleRef module, const char *const *options);

// What the optimizer knows of a function's integers.
typedef struct {
  void *analyses;
  // The lowest and the highest that the value can be at the instruction, taken as signed.
  void (*find)(void *analyses, LLVMValueRef value, LLVMValueRef instruction, int64_t range[2]);
} IrRanges;

// The points within the optimizer at which code is looked at again, for checks/ and host/.
typedef enum {
  IR_SIMPLIFIED, // variables have become values. This one is of the whole module
  IR_INLINED,
  IR_UNROLLED,
  IR_OPTIMIZED,
  IR_FINISHED, // of the whole module, and the only one for host code
} IrStage;

// False if nothing has changed. `ranges` is needed from IR_UNROLLED on.
bool ir_revisit(IrStage stage, LLVMModuleRef module, LLVMValueRef function,
                const char *const *options, const IrRanges *ranges);

// The plugin provides this. Just before the instruction, code seldom takes a new block, by that
// condition. Returns the block's last instruction.
LLVMValueRef ir_branch_rarely(LLVMValueRef condition, LLVMValueRef before);
// And this: the optimizer keeps the variable, and every store to it.
void ir_mark_used(LLVMValueRef variable);
