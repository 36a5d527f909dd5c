// The rules that rewrite device code, and what they share. A rule gets one function or one
// instruction, and changes it in place. To add one, list it in rewrite.c.
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

#include "base/text.h"

typedef struct {
  Arena *arena;
  LLVMContextRef context;
  LLVMBuilderRef builder;
} Ir;

typedef void IrRule(const Ir *ir, LLVMValueRef value);

#define FOR_EACH_FUNCTION(function, module)                                                        \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       function = LLVMGetNextFunction(function))

// The rule may erase the instruction that it is given, and add others before it.
void ir_apply_to_instructions(const Ir *ir, LLVMValueRef function, IrRule *rule);

// For functions, declared or defined.
IrRule ir_drop_library_lines, ir_export_instantiation;
IrRule ir_spare_bounds_tests, ir_deny_speculation;
// For instructions.
IrRule ir_believe_casts, ir_widen_copy, ir_align_array, ir_drop_type_tags;
// For both.
IrRule ir_allow_unset_arguments;

static inline const char *ir_name(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

static inline unsigned ir_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static inline unsigned ir_metadata_kind(const Ir *ir, const char *name) {
  return LLVMGetMDKindIDInContext(ir->context, name, (unsigned)strlen(name));
}
