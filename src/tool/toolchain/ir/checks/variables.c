// Describes the user's local variables, and starts each with a value that stands for "not set": the
// result of a call that the optimizer can drop, but not see into. Left alone, it would take an
// unset value for whichever suits it, and the bug would vanish.
#include <ctype.h>

#include "base/identifier.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "tool/toolchain/ir/checks/checks.h"

static const char DESCRIPTION[] = "warplab.variable";

const char *ir_description(const Ir *ir, LLVMValueRef value) {
  unsigned length;
  const char *text = NULL;
  if (LLVMIsAAllocaInst(value)) {
    LLVMValueRef node = LLVMGetMetadata(value, ir_metadata_kind(ir, DESCRIPTION));
    if (node) text = LLVMGetMDString(LLVMGetOperand(node, 0), &length);
  } else if (text_starts_with(ir_callee_name(value), DESCRIPTION)) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
        ir_callee(value), (LLVMAttributeIndex)LLVMAttributeFunctionIndex, DESCRIPTION,
        sizeof DESCRIPTION - 1);
    text = LLVMGetStringAttributeValue(attribute, &length);
  }
  return text ? arena_string(ir->arena, text, length) : NULL;
}

// The optimizer makes an element of a filled array as `byte * 0x01010101`.
static bool repeats_byte(LLVMValueRef value) {
  if (ir_opcode(value) != LLVMMul || !LLVMIsAZExtInst(LLVMGetOperand(value, 0))) return false;
  LLVMValueRef factor = LLVMGetOperand(value, 1);
  unsigned bits = LLVMIsAConstantInt(factor) ? LLVMGetIntTypeWidth(LLVMTypeOf(factor)) : UINT32_MAX;
  return bits <= 64 && LLVMConstIntGetZExtValue(factor) == UINT64_MAX / 0xff >> (64 - bits);
}

LLVMValueRef ir_unset_source(const Ir *ir, LLVMValueRef value) {
  while (LLVMIsABitCastInst(value) || LLVMIsAIntToPtrInst(value)) value = LLVMGetOperand(value, 0);
  if (repeats_byte(value)) value = LLVMGetOperand(LLVMGetOperand(value, 0), 0);
  return LLVMIsACallInst(value) && ir_description(ir, value) ? value : NULL;
}

// ---- Filling ----

static LLVMValueRef unset_value(const Ir *ir, LLVMTypeRef type, const char *description) {
  LLVMTypeRef signature = LLVMFunctionType(type, NULL, 0, false);
  LLVMValueRef source = LLVMAddFunction(ir->module, DESCRIPTION, signature);
  for (const char *const *name = STRINGS("memory", "nounwind", "willreturn", "speculatable",
                                         "nosync", "nofree", "nocallback");
       *name; name++)
    ir_add_attribute(ir, source, *name, 0);
  LLVMAddAttributeAtIndex(source, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                          LLVMCreateStringAttribute(ir->context, DESCRIPTION,
                                                    sizeof DESCRIPTION - 1, description,
                                                    (unsigned)strlen(description)));
  LLVMValueRef call = LLVMBuildCall2(ir->builder, signature, source, NULL, 0, "");
  // Or a function with many variables would not be inlined where it is without checks.
  LLVMAddCallSiteAttribute(call, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                           LLVMCreateStringAttribute(ir->context, "call-threshold-bonus",
                                                     strlen("call-threshold-bonus"), "35", 2));
  return call;
}

// A struct's padding is left out.
static void fill(const Ir *ir, LLVMValueRef place, LLVMTypeRef type, unsigned alignment,
                 const char *description) {
  uint64_t bytes = ir_bytes_of(ir, type);
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    for (unsigned k = 0; k < LLVMCountStructElementTypes(type); k++) {
      unsigned offset =
          alignment | (unsigned)LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), type, k);
      fill(ir, LLVMBuildStructGEP2(ir->builder, type, place, k, ""),
           LLVMStructGetTypeAtIndex(type, k), offset & -offset, description);
    }
  } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind || bytes > sizeof(uint64_t)) {
    LLVMBuildMemSet(ir->builder, place,
                    unset_value(ir, LLVMInt8TypeInContext(ir->context), description),
                    LLVMConstInt(LLVMInt64TypeInContext(ir->context), bytes, false), alignment);
  } else {
    LLVMSetAlignment(LLVMBuildStore(ir->builder, unset_value(ir, type, description), place),
                     alignment);
  }
}

// ---- Names ----

// LLVM tells two variables of one name apart by a number at the end.
static const char *declared_name(const Ir *ir, const char *numbered, IrPlace *place) {
  const char *line = ir_source_line(ir, *place);
  char *name = arena_format(ir->arena, "%s", numbered);
  for (size_t end = strlen(name); end; name[--end] = 0) {
    unsigned column = identifier_column(line, name);
    if (column) return place->column = column, name;
    if (!isdigit((unsigned char)name[end - 1])) break;
  }
  return numbered;
}

// A struct that a function returns is built in place, and has no name but in the `return`.
static const char *returned_name(const Ir *ir, LLVMValueRef function, IrPlace *place) {
  IrPlace end = ir_place(ir, LLVMGetLastInstruction(LLVMGetLastBasicBlock(function)));
  const char *word = end.file ? strstr(ir_source_line(ir, end), "return ") : NULL;
  if (!word) return NULL;
  word += strlen("return ");
  size_t length = 0;
  while (is_name_part(word[length])) length++;
  if (word[length] != ';') return NULL;
  const char *name = arena_string(ir->arena, word, length);
  for (*place = ir_place(ir, function); place->line <= end.line; place->line++)
    if ((place->column = identifier_column(ir_source_line(ir, *place), name))) return name;
  return NULL;
}

// ---- Variables ----

// A function that is kept apart would hide what it does to the variable, so it is inlined. False if
// one is CUB's or Thrust's: a scan of a partial tile adds the spare items and subtracts them again.
static bool follow_into_calls(const Ir *ir, LLVMValueRef variable) {
  IrPointers pointers = ir_find_pointers(ir, variable);
  bool can_follow = true;
  VEC_FOR_EACH (use, &pointers.uses) {
    LLVMValueRef callee = ir_callee(use->user);
    if (callee &&
        LLVMGetEnumAttributeAtIndex(callee, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                    ir_attribute_kind("noinline")))
      ir_add_attribute(ir, use->user, "alwaysinline", 0);
    can_follow &= !pattern_matches("_ZN*3cub* _ZN*6thrust*", ir_callee_name(use->user));
  }
  ir_pointers_free(&pointers);
  return can_follow;
}

// description = kind, name, file, line, column
static void declare(const Ir *ir, LLVMValueRef variable, const char *name, IrPlace place,
                    LLVMValueRef before) {
  LLVMTypeRef type = LLVMGetAllocatedType(variable), element = type;
  while (LLVMGetTypeKind(element) == LLVMArrayTypeKind) element = LLVMGetElementType(element);
  bool is_struct = LLVMGetTypeKind(element) == LLVMStructTypeKind;
  if (is_struct && ir_bytes_of(ir, type) <= 1) return; // it may well be empty
  const char *description =
      arena_format(ir->arena, "\"%s\", %s, %s, %u, %u",
                   is_struct         ? "struct"
                   : element != type ? "array"
                                     : "scalar",
                   ir_quote(ir, name), ir_quote(ir, place.file), place.line, place.column);
  LLVMMetadataRef text = LLVMMDStringInContext2(ir->context, description, strlen(description));
  LLVMSetMetadata(variable, ir_metadata_kind(ir, DESCRIPTION),
                  LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &text, 1)));
  if (!follow_into_calls(ir, variable)) return;
  ir_go_before(ir, before);
  fill(ir, variable, type, LLVMGetAlignment(variable), description);
}

static bool is_set_at_once(LLVMValueRef variable, LLVMValueRef start) {
  for (LLVMValueRef at = start; (at = LLVMGetNextInstruction(at));)
    for (int k = 0; k < LLVMGetNumOperands(at); k++)
      if (LLVMGetOperand(at, (unsigned)k) == variable)
        return LLVMIsAStoreInst(at) &&
               LLVMTypeOf(LLVMGetOperand(at, 0)) == LLVMGetAllocatedType(variable);
  return false;
}

// Clang's own temporaries have a dot in their names, or two underscores.
static void declare_if_new(const Ir *ir, LLVMValueRef instruction) {
  IrPlace place;
  if (text_starts_with(ir_callee_name(instruction), "llvm.lifetime.start")) {
    LLVMValueRef variable = LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1);
    if (!LLVMIsAAllocaInst(variable) || pattern_matches("*.* __*", ir_name(variable)) ||
        is_set_at_once(variable, instruction) || !(place = ir_place(ir, instruction)).file)
      return;
    const char *name = declared_name(ir, ir_name(variable), &place);
    declare(ir, variable, name, place, LLVMGetNextInstruction(instruction));
  } else if (LLVMIsAAllocaInst(instruction) && !strcmp(ir_name(instruction), "retval") &&
             LLVMGetTypeKind(LLVMGetAllocatedType(instruction)) == LLVMStructTypeKind) {
    const char *name = returned_name(ir, ir_function_of(instruction), &place);
    LLVMValueRef before = instruction;
    while (LLVMIsAAllocaInst(before)) before = LLVMGetNextInstruction(before);
    if (name) declare(ir, instruction, name, place, before);
  }
}

void ir_declare_variables(const Ir *ir, LLVMValueRef function) {
  if (ir_is_users(ir, function)) ir_apply_to_instructions(ir, function, declare_if_new);
}
