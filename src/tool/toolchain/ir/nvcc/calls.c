// Clang lets device code call any constexpr function and any lambda. To nvcc they are host code,
// unless they are marked.
#include "base/demangle.h"
#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/nvcc/review.h"
#include "tool/toolchain/ir/options.h"

// Constructors without arguments, inherited ones, copies, moves and destructors. The compiler may
// have written them, and they then run on either side.
static bool may_be_implicit(LLVMValueRef function) {
  return pattern_matches("*C[12]Ev *C[12]E[RO]*S*_ *CI[12]* *D[012]Ev *aSE[RO]*S*_",
                         ir_name(function));
}

// nvcc has device versions of <cmath> for float and double, but not of its templates, which take
// integers and mixed types.
static bool has_device_version(const Review *review, LLVMValueRef function, const char *file) {
  const char *name = ir_source_name(review->ir, function);
  if (pattern_matches("cmath std_abs.h cstdlib", path_name(file)))
    return !strchr(name, '<') || pattern_matches("pow<* copysign<[fd]*,?[fd]*", name);
  return pattern_matches("initializer_list new", path_name(file)) ||
         pattern_matches("move<* forward<*", name);
}

static bool is_written_constexpr(const Review *review, IrPlace place) {
  if (strstr(ir_source_line(review->ir, place), "default")) return false;
  for (int i = 0; i < 3 && place.line; i++, place.line--)
    if (strcasestr(ir_source_line(review->ir, place), "constexpr")) return true;
  return false;
}

// Clang's wrappers of the C++ library put marks on std::max and its like.
static bool is_host_constexpr(const Review *review, LLVMValueRef function) {
  IrPlace place = ir_place(review->ir, function);
  if (!place.file || may_be_implicit(function)) return false;
  if (pattern_matches(IR_CXX_LIBRARY, place.file))
    return !has_device_version(review, function, place.file);
  return !review_marks(review, function) && !ir_is_library_file(place.file) &&
         !review_is_lambda(review, function) && is_written_constexpr(review, place);
}

// A lambda without marks has those of the function around it, whose name its own starts with.
static Marks side_of(const Review *review, LLVMValueRef function) {
  Marks marks = review_marks(review, function);
  if (marks || !review_is_lambda(review, function)) return marks;
  const char *name = ir_name(function) + strspn(ir_name(function), "_Z");
  VEC_FOR_EACH (around, &review->declarations) {
    const char *other = ir_name((*around)->value);
    if (LLVMIsAFunction((*around)->value) && text_starts_with(other, "_Z") &&
        text_starts_with(name, other + strspn(other, "_Z")))
      return (*around)->marks;
  }
  return 0;
}

static const char *advice_on(const char *name, const char *file) {
  if (!pattern_matches(IR_CXX_LIBRARY, file)) return "mark it __host__ __device__";
  if (pattern_matches("min<* max<*", name))
    return "call CUDA's own min and max, without std:: and on int, float or double";
  if (!strcmp(path_name(file), "cmath")) return "cast its arguments, all to float or all to double";
  if (!strcmp(path_name(file), "limits")) return "use FLT_MAX, INT_MAX, INFINITY and their like";
  return "use its twin in cuda::std";
}

// nvcc works out a default argument or a member's initializer where it is written, so it allows
// the call there. Clang makes it in the function that needs the value.
static bool may_be_default(const Ir *ir, LLVMValueRef call, const char *name) {
  LLVMValueRef caller = ir_function_of(call);
  IrPlace place = ir_place(ir, call), start = ir_place(ir, caller);
  if (!place.file || strcmp(place.file, start.file) != 0 || place.line < start.line) return true;
  name = arena_string(ir->arena, name, strcspn(name, "<"));
  return !LLVMGetNumArgOperands(call) &&
         (pattern_matches("*C[12]E*", ir_name(caller)) || !strstr(ir_source_line(ir, place), name));
}

static void check_call(Review *review, LLVMValueRef call, Marks side) {
  const Ir *ir = review->ir;
  LLVMValueRef callee = ir_callee(call);
  if (!callee || !is_host_constexpr(review, callee)) return;
  const char *name = ir_source_name(ir, callee), *file = ir_place(ir, callee).file;
  if (may_be_default(ir, call, name)) return;
  const char *whole = demangle_function(ir->arena, ir_name(callee));
  // The demangler does not know the attribute that clang's std::max has.
  if (text_starts_with(whole, "_Z")) whole = arena_format(ir->arena, "std::%s", name);
  const char *text =
      arena_format(ir->arena,
                   "device code calls `%s`, a constexpr host function, which nvcc does not allow\n"
                   "help: %s; or pass --expt-relaxed-constexpr",
                   whole, advice_on(name, file));
  // Of a function for both sides nvcc only warns.
  (side & MARK_HOST ? review_warning : review_error)(review, ir_place(ir, call), "%s", text);
}

void review_calls(Review *review) {
  if (ir_option(review->ir, OPTION_RELAXED_CONSTEXPR)) return;
  FOR_EACH_FUNCTION (function, review->ir->module) {
    Marks side = ir_is_users(review->ir, function) ? side_of(review, function) : 0;
    if (!side) continue;
    FOR_EACH_INSTRUCTION (call, function) check_call(review, call, side);
  }
}

// Whether the lambda's class is among a kernel's template arguments.
static bool is_passed_to_kernel(const Review *review, LLVMValueRef lambda) {
  Arena *arena = review->ir->arena;
  const char *name = demangle_function(arena, ir_name(lambda)), *end = NULL;
  for (const char *next = name; (next = strstr(next, "}::operator()")); next++) end = next + 1;
  if (!end) return false;
  const char *class = arena_string(arena, name, (size_t)(end - name));
  VEC_FOR_EACH (kernel, &review->declarations) {
    if ((*kernel)->marks & MARK_KERNEL && strstr(ir_name((*kernel)->value), "Ul") &&
        strstr(demangle_function(arena, ir_name((*kernel)->value)), class))
      return true;
  }
  return false;
}

static bool captures_reference(const Review *review, LLVMValueRef lambda, IrPlace place) {
  LLVMAttributeRef closure =
      LLVMGetEnumAttributeAtIndex(lambda, 1, ir_attribute_kind("dereferenceable_or_null"));
  return closure && LLVMGetEnumAttributeValue(closure) >= sizeof(void *) &&
         pattern_matches("*[[]&[]]__device__* *[[]&[]]?__device__* *[[]&[]]?__host__?__device__*",
                         ir_source_line(review->ir, place));
}

void review_lambdas(Review *review) {
  FOR_EACH_FUNCTION (lambda, review->ir->module) {
    if (!ir_is_users(review->ir, lambda) || !review_is_lambda(review, lambda)) continue;
    IrPlace place = ir_place(review->ir, lambda);
    bool is_marked = review_marks(review, lambda);
    if (is_marked && ir_option(review->ir, OPTION_NO_EXTENDED_LAMBDA))
      review_error(review, place,
                   "a lambda that is marked __device__ needs a flag\n"
                   "help: pass nvcc --extended-lambda");
    else if (!is_marked && !side_of(review, lambda) && is_passed_to_kernel(review, lambda))
      review_error(review, place,
                   "this lambda is host code, so it cannot be passed to a kernel\n"
                   "help: mark it, as in `[=] __device__ (int i) { ... }`");
    else if (is_marked && captures_reference(review, lambda, place) &&
             is_passed_to_kernel(review, lambda))
      review_error(review, place,
                   "a lambda for a kernel cannot capture by reference, since the variables are in "
                   "the host's memory\n"
                   "help: capture copies, with [=]");
  }
}
