// Where warplab's headers are more forgiving than nvcc's: they declare some of the C library
// unasked, and give way to a program's own definitions.
#include "base/alloc.h"
#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/nvcc/review.h"

static const struct {
  const char *header, *functions, *what;
} HEADERS[] = {
    {"stdio.h",
     "printf vprintf fprintf sprintf snprintf puts fputs putchar getchar perror fopen fflush "
     "__isoc*scanf",
     "printf and its like"},
    {"assert.h", "__assert_fail _ZL13__assert_fail*", "assert"},
};

// The warning stands at the first use in the file.
static void check_header(Review *review, size_t row) {
  const Ir *ir = review->ir;
  // CCCL includes both, which the list does not show once it is precompiled. Only then has the list
  // lines of the source.
  if (strstr(review->includes, arena_format(ir->arena, "/%s\n", HEADERS[row].header)) ||
      strchr(review->includes, '#'))
    return;
  IrPlace first = {0};
  FOR_EACH_FUNCTION (function, ir->module) {
    if (!pattern_matches(HEADERS[row].functions, ir_name(function)) || ir_is_users(ir, function))
      continue;
    IrUses calls = ir_find_uses(function);
    VEC_FOR_EACH (call, &calls) {
      IrPlace place = ir_place(ir, call->user);
      if (ir_is_users(ir, call->user) && (!first.file || place.line < first.line)) first = place;
    }
    VEC_FREE(&calls);
  }
  if (first.file)
    review_warning(review, first, "nvcc refuses %s without an include\nhelp: add `#include <%s>`",
                   HEADERS[row].what, HEADERS[row].header);
}

// A .cpp file is the host's compiler's to judge.
static void check_definition(Review *review, LLVMValueRef function) {
  const Ir *ir = review->ir;
  size_t length;
  const char *name = ir_name(function), *source = LLVMGetSourceFileName(ir->module, &length);
  if (strcmp(path_extension(source), ".cu") != 0) return;
  if (pattern_matches("_Z3m[ia][nx]* _ZL3m[ia][nx]*", name) &&
      pattern_matches("minii minjj minll minmm minxx minyy minff mindd "
                      "maxii maxjj maxll maxmm maxxx maxyy maxff maxdd",
                      strchr(name, 'm')) &&
      ir_is_users(ir, function))
    review_error(review, ir_place(ir, function),
                 "CUDA already defines `%s` for these types, on the host and on the device\n"
                 "help: remove this definition, or give it another name",
                 ir_source_name(ir, function));
  if (pattern_matches("_Z9atomicAddP[df][df] _ZL9atomicAddP[df][df]", name) &&
      ir_is_users(ir, function))
    review_warning(review, ir_place(ir, function),
                   "CUDA has this atomicAdd itself, so today's nvcc refuses a second one\n"
                   "help: remove it, or put it under `#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ "
                   "< 600`");
}

void review_names(Review *review) {
  for (size_t row = 0; row < COUNT_OF(HEADERS); row++) check_header(review, row);
  FOR_EACH_FUNCTION (function, review->ir->module) check_definition(review, function);
}
