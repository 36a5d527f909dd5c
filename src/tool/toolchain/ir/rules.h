// The rules that rewrite a module, and what they share. Most get one function or one instruction of
// device code, and change it in place. To add one, list it in rewrite.c.
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"

typedef struct {
  Arena *arena;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMModuleRef module;
  bool is_device;
  const char *const *options; // of options.h
  Map *sources;               // the text of each file that was looked at
  Map *users_files;           // for each file's name, whether it is no library's
} Ir;

typedef void IrRule(const Ir *ir, LLVMValueRef value);

#define FOR_EACH_FUNCTION(function, module)                                                        \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       function = LLVMGetNextFunction(function))

#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       block = LLVMGetNextBasicBlock(block))                                                       \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                   \
         instruction = LLVMGetNextInstruction(instruction))

// What follows the word, or NULL if it was not given.
const char *ir_option(const Ir *ir, const char *word);
// The rule may erase the instruction that it is given, and add others before it.
void ir_apply_to_instructions(const Ir *ir, LLVMValueRef function, IrRule *rule);

// For functions, declared or defined.
IrRule ir_drop_library_lines, ir_export_instantiation;
IrRule ir_deny_speculation;
// For instructions.
IrRule ir_believe_casts, ir_widen_copy, ir_align_array, ir_drop_type_tags;
// For both.
IrRule ir_allow_unset_arguments;

// For the whole module. The first two are false after an error.
bool ir_lower_launches(const Ir *ir);
bool ir_lower_builtins(const Ir *ir);
void ir_keep_timed_work(const Ir *ir);
void ir_keep_static_variables(const Ir *ir);
void ir_bound_registers(const Ir *ir);

// `memory` has two bits, read and write, for each kind. The second kind is what no code can name.
enum { IR_ONLY_INACCESSIBLE_MEMORY = 3 << 2 };
// To a function or a call.
void ir_add_attribute(const Ir *ir, LLVMValueRef value, const char *name, uint64_t number);

typedef struct {
  LLVMValueRef user, pointer; // an instruction, and its operand
} IrUse;

typedef VEC(IrUse) IrUses;

// The caller frees the list.
IrUses ir_find_uses(LLVMValueRef value);
LLVMValueRef ir_without_casts(LLVMValueRef value);
// Into a declared variable, with no struct on the way, which might be packed.
bool ir_leads_into_array(LLVMValueRef pointer);

typedef struct {
  const char *file; // NULL for code without lines, such as that of warplab's headers
  unsigned line, column;
} IrPlace;

#define IR_CXX_LIBRARY "*/include/c++/* */cuda_wrappers/*"

// These take a function or an instruction.
IrPlace ir_place(const Ir *ir, LLVMValueRef value);
bool ir_is_users(const Ir *ir, LLVMValueRef value);
bool ir_is_library_file(const char *path);
// Of a function or a variable, as in "max<int>".
const char *ir_source_name(const Ir *ir, LLVMValueRef global);
// "" if the file cannot be read.
const char *ir_source_line(const Ir *ir, IrPlace place);
// Prints it as clang would. The lines of `text` after its first follow the excerpt.
void ir_diagnose(const Ir *ir, IrPlace place, const char *severity, const char *text);

// The function that an instruction calls by name, or NULL.
static inline LLVMValueRef ir_callee(LLVMValueRef value) {
  bool is_call = LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
  return is_call ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

static inline LLVMValueRef ir_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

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
