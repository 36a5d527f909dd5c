// Reads the marks, calls each rule, and has what the rules share.
#include "tool/toolchain/ir/nvcc/review.h"

#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/options.h"

static const char *string_of(LLVMValueRef variable) {
  size_t length;
  return LLVMGetAsString(LLVMGetInitializer(variable), &length);
}

// entry = { value, annotation, file, line, arguments }
static Marks read_mark(Review *review, LLVMValueRef entry) {
  static const char *const names[] = {"__host__",     "__device__", "__global__",
                                      "__constant__", "__shared__", "__managed__"};
  LLVMValueRef value = ir_without_casts(LLVMGetOperand(entry, 0));
  const char *name = string_of(ir_without_casts(LLVMGetOperand(entry, 1)));
  size_t bit = 0;
  while (bit < COUNT_OF(names) && strcmp(name, names[bit]) != 0) bit++;
  if (bit == COUNT_OF(names)) return 0;
  Declaration **known = (Declaration **)map_slot(&review->by_value, &value, sizeof(LLVMValueRef));
  if (!*known) {
    *known = ARENA_NEW(review->ir->arena, Declaration, 1);
    **known =
        (Declaration){.value = value,
                      .place = {string_of(ir_without_casts(LLVMGetOperand(entry, 2))),
                                (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(entry, 3)), 0}};
    VEC_PUSH(&review->declarations, *known);
  }
  (*known)->marks |= 1U << bit;
  return 1U << bit;
}

// An annotation keeps what it names from the optimizer. That is wanted only of a shared array,
// which would vanish if it is read but never written, and its bug with it.
static void take_marks(Review *review) {
  static const char LIST[] = "llvm.global.annotations";
  LLVMValueRef list = LLVMGetNamedGlobal(review->ir->module, LIST);
  if (!list) return;
  LLVMValueRef entries = LLVMGetInitializer(list);
  unsigned count = (unsigned)LLVMGetNumOperands(entries), kept_count = 0;
  LLVMValueRef *kept = ARENA_NEW(review->ir->arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    if (!(read_mark(review, LLVMGetOperand(entries, i)) & ~(unsigned)MARK_SHARED))
      kept[kept_count++] = LLVMGetOperand(entries, i);
  LLVMDeleteGlobal(list);
  if (!kept_count) return;
  entries = LLVMConstArray2(LLVMTypeOf(kept[0]), kept, kept_count);
  list = LLVMAddGlobal(review->ir->module, LLVMTypeOf(entries), LIST);
  LLVMSetInitializer(list, entries);
  LLVMSetLinkage(list, LLVMAppendingLinkage);
  LLVMSetSection(list, "llvm.metadata");
}

static void apply_rules(Review *review) {
  review_names(review);
  if (!review->ir->is_device) {
    review_host_variables(review);
    return;
  }
  review_sizes(review);
  review_features(review);
  review_lambdas(review);
  review_calls(review);
  review_device_variables(review);
}

bool review_module(const Ir *ir) {
  const char *list = ir_option(ir, OPTION_INCLUDES);
  Review review = {.ir = ir, .includes = list ? file_read(ir->arena, list, NULL, NULL) : NULL};
  take_marks(&review);
  if (review.includes && !strstr(review.includes, HIP_HEADERS)) apply_rules(&review);
  VEC_FREE(&review.declarations);
  map_free(&review.by_value);
  map_free(&review.said);
  return !review.has_failed;
}

static void say(Review *review, IrPlace place, const char *severity, const char *text) {
  const char *key = arena_format(review->ir->arena, "%s:%u%s", place.file, place.line, text);
  if (!map_get_name(&review->said, key)) ir_diagnose(review->ir, place, severity, text);
  map_put_name(&review->said, key, review);
}

void review_error(Review *review, IrPlace place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(review, place, "error", arena_vformat(review->ir->arena, format, arguments));
  va_end(arguments);
  review->has_failed = true;
}

void review_warning(Review *review, IrPlace place, const char *format, ...) {
  if (ir_option(review->ir, OPTION_NO_WARNINGS)) return;
  va_list arguments;
  va_start(arguments, format);
  say(review, place, "warning", arena_vformat(review->ir->arena, format, arguments));
  va_end(arguments);
}

Marks review_marks(const Review *review, LLVMValueRef value) {
  const Declaration *known = map_get(&review->by_value, &value, sizeof(LLVMValueRef));
  return known ? known->marks : 0;
}

// In a mangled name, Ul...E_ or $_N is a lambda's class, and cl the operator of a call.
bool review_is_lambda(const Review *review, LLVMValueRef function) {
  return pattern_matches("*Ul*E_cl[EI]* *Ul*E[0-9]*_cl[EI]* *$_[0-9]*cl[EI]*", ir_name(function)) &&
         text_starts_with(ir_source_name(review->ir, function), "operator()");
}

Functions review_reach(LLVMValueRef kernel) {
  Functions reached = {0};
  Map seen = {0};
  VEC_PUSH(&reached, kernel);
  for (size_t i = 0; i < reached.count; i++) {
    FOR_EACH_INSTRUCTION (instruction, reached.items[i]) {
      LLVMValueRef callee = ir_callee(instruction);
      void **slot = callee ? map_slot(&seen, &callee, sizeof(LLVMValueRef)) : NULL;
      if (slot && !*slot) VEC_PUSH(&reached, *slot = callee);
    }
  }
  map_free(&seen);
  return reached;
}

void review_find_accesses(LLVMValueRef pointer, IrUses *accesses) {
  IrUses uses = ir_find_uses(pointer);
  VEC_FOR_EACH (use, &uses) {
    if (LLVMIsAGetElementPtrInst(use->user))
      review_find_accesses(use->user, accesses);
    else
      VEC_PUSH(accesses, *use);
  }
  VEC_FREE(&uses);
}

bool review_reads(IrUse access) {
  return LLVMIsALoadInst(access.user) ||
         (LLVMIsAMemCpyInst(access.user) && LLVMGetOperand(access.user, 1) == access.pointer);
}

bool review_writes(IrUse access) {
  return (LLVMIsAStoreInst(access.user) && LLVMGetOperand(access.user, 1) == access.pointer) ||
         (LLVMIsAMemIntrinsic(access.user) && LLVMGetOperand(access.user, 0) == access.pointer);
}
