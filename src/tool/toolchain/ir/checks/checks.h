// The checks that only the compiler can make, since PTX shows neither a variable's extent nor the
// sign of a sum. Each becomes a private `check` instruction, which src/gpu/ir/lower/check.c reads.
//
// A *test* must be placed before the optimizer can erase its bug, and should change nothing that
// the optimizer does. So until the end it is a call that costs nothing and touches no memory.
#pragma once
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include "tool/toolchain/ir/rewrite.h"
#include "tool/toolchain/ir/rules.h"

typedef VEC(LLVMValueRef) IrValues;

// ---- In the order in which they run ----
// On a function as clang wrote it.
IrRule ir_test_indices, ir_test_barriers, ir_test_lanes, ir_declare_variables;
// On the module as clang wrote it, with checks or without. False after an error.
bool ir_refuse_narrow_masks(const Ir *ir);
// On the module, once its variables are values. It also makes the sums wrap, with checks or
// without.
void ir_test_overflows(const Ir *ir, bool is_checked);
// On a function that has just had its calls inlined. False if it has no variables in memory.
bool ir_test_pointers(const Ir *ir, LLVMValueRef function);
// On an optimized function. False if nothing was dropped.
bool ir_drop_needless_tests(const Ir *ir, LLVMValueRef function, const IrRanges *ranges);
IrRule ir_follow_unset_values, ir_emit_tests;

// ---- tests.c ----
// The builder goes before the instruction, and takes its place in the source.
void ir_go_before(const Ir *ir, LLVMValueRef instruction);
// `instruction` is as "check.add.s32", and `rest` what follows its two operands.
void ir_add_test(const Ir *ir, const char *instruction, LLVMValueRef a, LLVMValueRef b,
                 const char *rest);
// Inline PTX that touches no memory. `result` may be NULL.
LLVMValueRef ir_add_ptx(const Ir *ir, LLVMTypeRef result, const char *text, LLVMValueRef *operands,
                        unsigned count);
// As a string of inline PTX.
const char *ir_quote(const Ir *ir, const char *text);

// ---- variables.c ----
// A variable's *description* is the operands that tell the runtime of it. This gives that of an
// `alloca`, or of the call that stands for a value that was never set; else NULL.
const char *ir_description(const Ir *ir, LLVMValueRef value);
// The call of which the value is a plain copy, or whose byte it repeats; else NULL.
LLVMValueRef ir_unset_source(const Ir *ir, LLVMValueRef value);
static inline bool ir_describes_struct(const char *description) {
  return text_starts_with(description, "\"struct\"");
}

// ---- pointers.c ----
typedef struct {
  LLVMValueRef variable; // an `alloca`
  uint64_t bytes;
  IrUses uses;   // of the pointers that lead into it and nowhere else, but for making more of them
  Map offsets;   // of those pointers
  bool is_whole; // no other pointer is derived from it
} IrPointers;

IrPointers ir_find_pointers(const Ir *ir, LLVMValueRef variable);
// In 32 bits. This may move the builder.
LLVMValueRef ir_offset_of(const Ir *ir, IrPointers *pointers, LLVMValueRef pointer);
// How many bytes the use reads or writes there, in 32 bits; NULL if it is no access.
LLVMValueRef ir_accessed_bytes(const Ir *ir, IrUse use);
// Of an access.
static inline bool ir_writes(IrUse use) {
  return !LLVMIsALoadInst(use.user) &&
         LLVMGetOperand(use.user, LLVMIsAStoreInst(use.user) != NULL) == use.pointer;
}
void ir_pointers_free(IrPointers *pointers);
// The access needs no test by ir_test_pointers.
void ir_note_tested(const Ir *ir, LLVMValueRef access);

// ---- sources.c ----
typedef bool IrVisitor(void *context, LLVMValueRef value);
// Visits the value and, while the visitor says so, what it is computed from: also through plain
// variables, arguments and results. It passes over what is in `seen`, and adds to that.
void ir_visit_sources(const Ir *ir, LLVMValueRef value, Map *seen, IrVisitor *visit, void *context);

static inline void *ir_lookup(const Map *map, const void *value) {
  return map_get(map, (const void *)&value, sizeof value);
}
static inline void ir_enter(Map *map, const void *value, void *entry) {
  *map_slot(map, (const void *)&value, sizeof value) = entry;
}
// Adds to a map that serves as a set. False if the value was there.
static inline bool ir_insert(Map *set, void *value) {
  return !ir_lookup(set, value) && (ir_enter(set, value, value), true);
}

static inline LLVMOpcode ir_opcode(LLVMValueRef value) {
  return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
}
static inline LLVMTypeRef ir_word_type(const Ir *ir) { return LLVMInt32TypeInContext(ir->context); }
static inline LLVMValueRef ir_word(const Ir *ir, uint64_t bits) {
  return LLVMConstInt(ir_word_type(ir), bits & UINT32_MAX, false);
}
static inline uint64_t ir_bytes_of(const Ir *ir, LLVMTypeRef type) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), type);
}
// "" unless it calls a function by name.
static inline const char *ir_callee_name(LLVMValueRef value) {
  return ir_callee(value) ? ir_name(ir_callee(value)) : "";
}
// "" unless it is inline PTX.
static inline const char *ir_ptx_of(LLVMValueRef value) {
  size_t length;
  bool is_ptx = LLVMIsACallInst(value) && LLVMIsAInlineAsm(LLVMGetCalledValue(value));
  return is_ptx ? LLVMGetInlineAsmAsmString(LLVMGetCalledValue(value), &length) : "";
}

#define FOR_EACH_USER(user, value)                                                                 \
  for (LLVMUseRef user##_use = LLVMGetFirstUse(value); user##_use;                                 \
       user##_use = LLVMGetNextUse(user##_use))                                                    \
    for (LLVMValueRef user = LLVMGetUser(user##_use); user; user = NULL)
