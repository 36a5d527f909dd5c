// The limits of a card on constant memory, static shared memory and a kernel's parameters.
#include <llvm-c/Target.h>

#include "device/device.h"
#include "tool/toolchain/ir/nvcc/review.h"
#include "tool/toolchain/ir/options.h"

static size_t bytes_of(const Review *review, LLVMTypeRef type) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(review->ir->module), type);
}

static void check_constant_memory(Review *review) {
  size_t total = 0;
  const Declaration *first_past = NULL;
  VEC_FOR_EACH (next, &review->declarations) {
    if (!((*next)->marks & MARK_CONSTANT) || !LLVMIsAGlobalVariable((*next)->value) ||
        LLVMIsDeclaration((*next)->value))
      continue;
    total += bytes_of(review, LLVMGlobalGetValueType((*next)->value));
    if (total > DEVICE_CONSTANT_BYTES && !first_past) first_past = *next;
  }
  if (first_past)
    review_error(review, first_past->place,
                 "too much constant memory: with `%s`, this file's __constant__ variables take %zu "
                 "bytes, and a card has %d\n"
                 "help: keep large tables in global memory, as __device__ or from cudaMalloc",
                 ir_source_name(review->ir, first_past->value), total, DEVICE_CONSTANT_BYTES);
}

static void check_parameters(Review *review, LLVMValueRef kernel) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(review->ir->module);
  size_t total = 0;
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
    LLVMAttributeRef copy = LLVMGetEnumAttributeAtIndex(kernel, i + 1, ir_attribute_kind("byval"));
    LLVMTypeRef type = copy ? LLVMGetTypeAttributeValue(copy) : LLVMTypeOf(LLVMGetParam(kernel, i));
    total += -total % LLVMABIAlignmentOfType(layout, type) + bytes_of(review, type);
  }
  if (total > DEVICE_PARAMETER_BYTES)
    review_error(review, ir_place(review->ir, kernel),
                 "too much parameter space: the parameters of kernel `%s` take %zu bytes, and a "
                 "card allows %d\n"
                 "help: copy a large struct to device memory, and pass a pointer to it",
                 ir_source_name(review->ir, kernel), total, DEVICE_PARAMETER_BYTES);
}

// nvcc drops a shared variable that is only written.
static bool takes_room(LLVMValueRef variable, const Functions *reached) {
  IrUses accesses = {0};
  review_find_accesses(variable, &accesses);
  bool is_needed = false;
  VEC_FOR_EACH (access, &accesses) {
    for (size_t i = 0; i < reached->count && !is_needed && !review_writes(*access); i++)
      is_needed = reached->items[i] == ir_function_of(access->user);
  }
  VEC_FREE(&accesses);
  return is_needed;
}

static void check_shared_memory(Review *review, LLVMValueRef kernel) {
  Functions reached = review_reach(kernel);
  size_t total = 0;
  const Declaration *first_past = NULL;
  VEC_FOR_EACH (next, &review->declarations) {
    if (!((*next)->marks & MARK_SHARED) || !takes_room((*next)->value, &reached)) continue;
    total += bytes_of(review, LLVMGlobalGetValueType((*next)->value));
    if (total > DEFAULT_BLOCK_SHARED_BYTES && !first_past) first_past = *next;
  }
  VEC_FREE(&reached);
  if (!first_past) return;
  review_error(review, first_past->place,
               "too much shared memory: with `%s`, the __shared__ variables of kernel `%s` take "
               "%zu bytes, and at most %d can be declared\n"
               "help: use smaller tiles. Beyond that size, shared memory must be `extern "
               "__shared__`, and asked for with cudaFuncSetAttribute",
               ir_source_name(review->ir, first_past->value), ir_source_name(review->ir, kernel),
               total, DEFAULT_BLOCK_SHARED_BYTES);
}

void review_sizes(Review *review) {
  check_constant_memory(review);
  VEC_FOR_EACH (next, &review->declarations) {
    LLVMValueRef kernel = (*next)->value;
    if (!((*next)->marks & MARK_KERNEL) || !ir_is_users(review->ir, kernel)) continue;
    check_parameters(review, kernel);
    if (!ir_option(review->ir, OPTION_ONE_CARD)) check_shared_memory(review, kernel);
  }
}
