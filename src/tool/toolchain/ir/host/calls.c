// Each copy or fill in the user's code comes in, and a hook before it gets what its text and its
// types say: constants are folded by now, and a `sizeof` or a float leaves no trace in them.
#include <ctype.h>

#include "base/pattern.h"
#include "tool/toolchain/ir/host/hooks.h"

// Every one of these calls has them in that order. A fill's second is its value.
enum { TO, FROM, SIZE, READ_ARGUMENTS, VALUE = FROM };

// From the call's place to the end of its statement, without spaces.
static char *statement_text(const Ir *ir, IrPlace place) {
  enum { MOST_LINES = 5 };
  Text text = {0};
  for (unsigned i = 0; i < MOST_LINES && !strchr(text_string(&text), ';'); i++, place.line++) {
    const char *line = ir_source_line(ir, place);
    if (!i && place.column) line += strnlen(line, place.column - 1);
    for (; *line && !text_starts_with(line, "//"); line++)
      if (!isspace((unsigned char)*line)) text_append(&text, line, 1);
  }
  char *whole = text_move(ir->arena, &text);
  return strsep(&whole, ";");
}

// False if a macro hides the call.
static bool read_arguments(const Ir *ir, LLVMValueRef call, const char *texts[READ_ARGUMENTS]) {
  char *text = statement_text(ir, ir_place(ir, call));
  char *at = strstr(text, strstr(ir_name(ir_callee(call)), "Memset") ? "Memset" : "Memcpy");
  if (!at || !(at = strchr(at, '('))) return false;
  size_t count = 0;
  const char *start = ++at;
  for (int depth = 0; *at && count < READ_ARGUMENTS; at++) {
    if (!depth && (*at == ',' || *at == ')')) {
      texts[count++] = arena_string(ir->arena, start, (size_t)(at - start));
      start = at + 1;
    }
    depth += (*at == '(') - (*at == ')');
  }
  return count == READ_ARGUMENTS;
}

// What a local variable holds, if only one store sets it. Otherwise NULL.
static LLVMValueRef only_value(LLVMValueRef variable) {
  LLVMValueRef value = NULL;
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) || calls_one_of(user, "llvm.lifetime.*")) continue;
    if (value || !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 1) != variable) return NULL;
    value = LLVMGetOperand(user, 0);
  }
  return value;
}

// The std::vector whose elements the pointer was taken from, or NULL. By way of a variable it must
// be one whose address is known everywhere in the function.
static LLVMValueRef vector_of(LLVMValueRef pointer) {
  LLVMValueRef base = pointer_base(pointer);
  bool is_kept = LLVMIsALoadInst(base) && LLVMIsAAllocaInst(LLVMGetOperand(base, 0));
  if (is_kept && !(base = only_value(LLVMGetOperand(base, 0)))) return NULL;
  base = pointer_base(base);
  if (!ir_callee(base) ||
      !pattern_matches("_ZNSt6vectorI*E4dataEv _ZNKSt6vectorI*E4dataEv _ZNSt6vectorI*EixEm "
                       "_ZNKSt6vectorI*EixEm _ZNSt6vectorI*E5frontEv",
                       ir_name(ir_callee(base))) ||
      !strstr(ir_name(ir_callee(base)), "SaI"))
    return NULL;
  LLVMValueRef vector = LLVMGetOperand(base, 0);
  return !is_kept || LLVMIsAAllocaInst(vector) || LLVMIsAGlobalVariable(vector) ? vector : NULL;
}

static bool is_sizeof_handle(const Ir *ir, LLVMValueRef call, const char *const *texts) {
  const char *size = texts[SIZE];
  if (!text_starts_with(size, "sizeof")) return false;
  size += strlen("sizeof");
  const char *name = *size == '(' ? arena_string(ir->arena, size + 1, strlen(size + 1) - 1) : size;
  for (unsigned i = TO; i <= FROM; i++) {
    LLVMValueRef pointer = LLVMGetOperand(call, i);
    const char *cast = strstr(texts[i], "*)"), *text = cast ? cast + strlen("*)") : texts[i];
    if (LLVMIsALoadInst(pointer) && !strcmp(text, name)) return true;
    if (vector_of(pointer) && (!strcmp(text, arena_format(ir->arena, "%s.data()", name)) ||
                               !strcmp(text, arena_format(ir->arena, "&%s[0]", name))))
      return true;
  }
  return false;
}

// Whether the file anywhere sets or defines that name with a `sizeof` that it does not divide by.
static bool is_named_size(const Ir *ir, IrPlace place, const char *name) {
  const char *file = map_get_name(ir->sources, place.file);
  for (const char *at = file; at && *name && (at = strstr(at, name)); at++) {
    const char *rest = at + strlen(name), *next = rest + strspn(rest, " \t");
    bool is_macro = at - file >= 7 && text_starts_with(at - 7, "define ") && next > rest;
    if (at == file || isalnum((unsigned char)at[-1]) || at[-1] == '_' ||
        !(is_macro || *next == '='))
      continue;
    const char *value = arena_string(ir->arena, next, strcspn(next, ",;\n"));
    if (strstr(value, "sizeof") && !strchr(value, '/')) return true;
  }
  return false;
}

static CallFacts size_facts(const Ir *ir, LLVMValueRef call, const char *const *texts) {
  const char *size = texts[SIZE];
  if (is_sizeof_handle(ir, call, texts)) return SIZE_IS_OF_HANDLE;
  if (pattern_matches("*sizeof(int)* *sizeof(float)*", size)) return SIZE_IS_OF_WORDS;
  bool is_bytes = pattern_matches_any_case("*sizeof* *byte* */* *>>* *[*][248] [248][*]*", size) ||
                  is_named_size(ir, ir_place(ir, call), size);
  return is_bytes ? 0 : SIZE_MAY_BE_COUNT;
}

static CallFacts value_facts(LLVMValueRef call, const char *text) {
  LLVMValueRef value = LLVMGetOperand(call, VALUE);
  if (LLVMIsAFPToSIInst(value)) return VALUE_IS_FLOAT;
  // Such as FLT_MAX. Clang would drop the call; g++ passes the largest int.
  if (LLVMIsUndef(value)) {
    LLVMSetOperand(call, VALUE, LLVMConstInt(LLVMTypeOf(value), INT32_MAX, false));
    return VALUE_IS_FLOAT | VALUE_IS_NOT_ZERO;
  }
  if (LLVMIsALoadInst(value) && LLVMIsAAllocaInst(LLVMGetOperand(value, 0)))
    value = only_value(LLVMGetOperand(value, 0));
  if (!text || !LLVMIsAConstantInt(value) || pattern_matches_any_case("*0[xb]* *'* ~*", text))
    return 0;
  char *end;
  bool is_zero = strtod(text, &end) == 0;
  if (!strpbrk(text, ".eE") || end == text || !pattern_matches("[fF]", *end ? end : "f"))
    return VALUE_IS_DECIMAL;
  return VALUE_IS_FLOAT | (is_zero ? 0 : VALUE_IS_NOT_ZERO);
}

static void describe(const Ir *ir, LLVMValueRef call, bool is_fill) {
  const char *texts[READ_ARGUMENTS] = {0};
  bool has_text = read_arguments(ir, call, texts);
  CallFacts facts = has_text ? size_facts(ir, call, texts) : 0;
  if (is_fill) facts |= value_facts(call, has_text ? texts[VALUE] : NULL);
  LLVMValueRef vector = vector_of(LLVMGetOperand(call, TO));
  if (!vector && !is_fill) vector = vector_of(LLVMGetOperand(call, FROM));
  LLVMValueRef ends[] = {hook_null(ir), hook_null(ir)};
  LLVMTypeRef pointer = LLVMTypeOf(*ends);
  LLVMPositionBuilderBefore(ir->builder, call);
  // The C++ library's vector begins with those two pointers.
  for (unsigned i = 0; vector && i < COUNT_OF(ends); i++) {
    LLVMValueRef index = hook_number(ir, i);
    ends[i] = LLVMBuildLoad2(ir->builder, pointer,
                             LLVMBuildGEP2(ir->builder, pointer, vector, &index, 1, ""), "");
  }
  if (facts || vector) HOOK(ir, "Describe", hook_number(ir, facts), ends[0], ends[1]);
}

void hooks_describe_calls(const Ir *ir) {
  FOR_EACH_FUNCTION (function, ir->module) {
    const char *name = ir_name(function);
    if (!strstr(name, "cudaMem") ||
        !pattern_matches("cudaMemcpy cudaMemcpyAsync cudaMemset cudaMemsetAsync cudaMemcpy*Symbol* "
                         "_Z[0-9][0-9]cudaMemcpy*Symbol* _ZL[0-9][0-9]cudaMemcpy*Symbol*",
                         name))
      continue;
    IrUses uses = ir_find_uses(function);
    VEC_FOR_EACH (use, &uses)
      if (ir_callee(use->user) == function && LLVMGetNumArgOperands(use->user) >= READ_ARGUMENTS &&
          ir_is_users(ir, use->user))
        describe(ir, use->user, strstr(name, "Memset"));
    VEC_FREE(&uses);
  }
}
