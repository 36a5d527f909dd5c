// Each side's use of the other's variables, and writes to constant memory.
#include "base/demangle.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/host/hooks.h"
#include "tool/toolchain/ir/nvcc/review.h"
#include "tool/toolchain/ir/options.h"

typedef void AccessRule(Review *review, LLVMValueRef variable, IrUse access);

static void check_accesses(Review *review, LLVMValueRef variable, AccessRule *rule) {
  IrUses accesses = {0};
  review_find_accesses(variable, &accesses);
  // The uses of a value are listed from the last to the first.
  for (size_t i = accesses.count; i--;)
    if (ir_is_users(review->ir, accesses.items[i].user)) rule(review, variable, accesses.items[i]);
  VEC_FREE(&accesses);
}

static void check_host_access(Review *review, LLVMValueRef variable, IrUse access) {
  bool writes = review_writes(access);
  if (!writes && !review_reads(access)) return;
  Marks marks = review_marks(review, variable);
  if (ir_option(review->ir, OPTION_HOST_HOOKS) && !(marks & MARK_SHARED))
    hooks_add_stand_in(review->ir, access.user, variable, writes);
  review_warning(review, ir_place(review->ir, access.user),
                 "host code cannot %s `%s`, a %s variable: this reaches a stand-in on the host, "
                 "and never the GPU's\nhelp: %s",
                 writes ? "write" : "read", ir_source_name(review->ir, variable),
                 marks & MARK_SHARED     ? "__shared__"
                 : marks & MARK_CONSTANT ? "__constant__"
                                         : "__device__",
                 marks & MARK_SHARED ? "pass the value through global memory"
                 : writes            ? "copy to it with cudaMemcpyToSymbol"
                                     : "copy from it with cudaMemcpyFromSymbol");
}

void review_host_variables(Review *review) {
  VEC_FOR_EACH (next, &review->declarations) {
    if (LLVMIsAGlobalVariable((*next)->value) && !((*next)->marks & MARK_MANAGED))
      check_accesses(review, (*next)->value, check_host_access);
  }
}

static bool is_array(LLVMValueRef variable) {
  return LLVMGetTypeKind(LLVMGlobalGetValueType(variable)) == LLVMArrayTypeKind;
}

// nvcc only warns if it is an array's element.
static void check_constant_access(Review *review, LLVMValueRef variable, IrUse access) {
  if (!review_writes(access)) return;
  (is_array(variable) ? review_warning : review_error)(
      review, ir_place(review->ir, access.user),
      "device code cannot write `%s`, a __constant__ variable\n"
      "help: set it from the host with cudaMemcpyToSymbol, or make it __device__",
      ir_source_name(review->ir, variable));
}

static void refuse_host_array(Review *review, IrUse access, const char *name) {
  review_error(review, ir_place(review->ir, access.user),
               "device code cannot use `%s`, an array in the host's memory\n"
               "help: mark it __constant__ or __device__",
               name);
}

// Clang reads a constexpr array from a copy, SYMBOL.const, and may leave out the array itself. Only
// the source then shows how it was declared.
static void check_copied_array(Review *review, LLVMValueRef copy, IrUse access) {
  const Ir *ir = review->ir;
  LLVMValueRef function = ir_function_of(access.user);
  if (!LLVMIsAInstruction(access.pointer) || !review_marks(review, function)) return;
  const char *symbol = arena_string(ir->arena, ir_name(copy), strcspn(ir_name(copy), "."));
  const char *name = demangle_variable(ir->arena, symbol);
  const char *declaration = arena_format(
      ir->arena, "constexpr*[!A-Za-z0-9_]%s[[]* static?constexpr*[!A-Za-z0-9_]%s[[]*", name, name);
  IrPlace place = ir_place(ir, function);
  while (place.line-- > 1) {
    const char *line = ir_source_line(ir, place);
    if (!strstr(line, "__") && pattern_matches(declaration, line))
      refuse_host_array(review, access, name);
  }
}

// Only the value of a host's constant is known on the device, and not its address.
static void check_host_constant(Review *review, LLVMValueRef variable, IrUse access) {
  if (review_reads(access) && LLVMIsAConstant(access.pointer)) return;
  if (!review_marks(review, ir_function_of(access.user))) return;
  if (is_array(variable))
    refuse_host_array(review, access, ir_source_name(review->ir, variable));
  else
    review_error(review, ir_place(review->ir, access.user),
                 "device code cannot take a reference to `%s`, a constant of the host's\n"
                 "help: copy it to a local variable first, or mark it __device__",
                 ir_source_name(review->ir, variable));
}

// Clang copies it to the device unasked. The names left out are of a function's own statics, of
// virtual tables, of temporaries and of LLVM's lists. nvcc lets some structs through.
static bool is_host_constant(const Review *review, LLVMValueRef variable) {
  return !review_marks(review, variable) && LLVMIsGlobalConstant(variable) &&
         !LLVMIsDeclaration(variable) && LLVMGetLinkage(variable) != LLVMPrivateLinkage &&
         !pattern_matches("_Z[ZTG]* llvm.*", ir_name(variable)) &&
         LLVMGetTypeKind(LLVMGlobalGetValueType(variable)) != LLVMStructTypeKind;
}

void review_device_variables(Review *review) {
  for (LLVMValueRef variable = LLVMGetFirstGlobal(review->ir->module); variable;
       variable = LLVMGetNextGlobal(variable)) {
    if (review_marks(review, variable) & MARK_CONSTANT)
      check_accesses(review, variable, check_constant_access);
    else if (is_host_constant(review, variable))
      check_accesses(review, variable, check_host_constant);
    else if (pattern_matches("_Z[!Z]*.const", ir_name(variable)))
      check_accesses(review, variable, check_copied_array);
  }
}
