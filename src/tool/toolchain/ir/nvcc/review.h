// A module comes in unoptimized, and is held to the rules of nvcc that clang lacks. Errors and
// warnings go out on standard error. Where a rule cannot be sure, it says nothing: a false refusal
// is worse than a missed one.
#pragma once
#include "base/map.h"
#include "tool/toolchain/ir/rules.h"

// What a declaration was written with. include/host_defines.h turns each into an annotation.
typedef enum {
  MARK_HOST = 1,
  MARK_DEVICE = 2,
  MARK_KERNEL = 4,
  MARK_CONSTANT = 8,
  MARK_SHARED = 16,
  MARK_MANAGED = 32,
} Marks;

typedef struct {
  LLVMValueRef value;
  Marks marks;
  IrPlace place;
} Declaration;

typedef struct {
  const Ir *ir;
  VEC(Declaration *) declarations; // those with marks
  Map by_value, said;
  const char *includes; // the paths of the headers that the source asked for, a line each
  bool has_failed;
} Review;

typedef VEC(LLVMValueRef) Functions;

// Takes the marks out of the module, whether or not nvcc's rules hold for it. False after an error.
bool review_module(const Ir *ir);

// For device code, for host code, and for both.
void review_sizes(Review *review), review_features(Review *review), review_calls(Review *review);
void review_lambdas(Review *review), review_device_variables(Review *review);
void review_host_variables(Review *review);
void review_names(Review *review);

// The text may go on with a line of "\nhelp: ...". A line of the source gets each text once.
void review_error(Review *review, IrPlace place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void review_warning(Review *review, IrPlace place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

Marks review_marks(const Review *review, LLVMValueRef value);
bool review_is_lambda(const Review *review, LLVMValueRef function);
// The kernel, and every function that it can reach by direct calls. The caller frees the list.
Functions review_reach(LLVMValueRef kernel);
// Adds the instructions that load, store or pass on the memory at `pointer`, or a part of it.
void review_find_accesses(LLVMValueRef pointer, IrUses *accesses);
bool review_reads(IrUse access);
bool review_writes(IrUse access);
