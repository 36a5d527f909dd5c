// The ways in which a call fails: with one of CUDA's codes, or by a refusal.
#pragma once
#include "gpu/api/cudart/state.h"
#include "gpu/context/failure.h"

// Returns the error of a step that failed.
#define TRY(step)                                                                                  \
  do {                                                                                             \
    cudaError_t step_error = (step);                                                               \
    if (step_error) return step_error;                                                             \
  } while (0)

// These make `code` the thread's last error, and return it. The formatted text is the reason.
__attribute__((format(printf, 2, 3))) cudaError_t fail(cudaError_t code, const char *format, ...);
// `failure` holds the code and whatever else is known.
__attribute__((format(printf, 2, 3))) cudaError_t fail_with(FailedCall failure, const char *format,
                                                            ...);
// With no reason, and no observer told: for an error that is not this call's own.
cudaError_t fail_quietly(cudaError_t code);
// With CUDA's code for a context's failure, which is never cudaSuccess. Code that is not supported
// goes to fail_unsupported.
cudaError_t fail_for(const Failure *failure);

static inline cudaError_t fail_null(const char *what) {
  fail(cudaErrorInvalidValue, "the pointer for the %s is null", what);
  return cudaErrorInvalidValue;
}

static inline cudaError_t check_flags(unsigned flags, unsigned known) {
  if (!(flags & ~known)) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "it has no flag 0x%x", flags & ~known);
}

// That `pointer` is a live object of the table; it fails with `code`.
cudaError_t check_handle(const HandleTable *table, const void *pointer, cudaError_t code);

// Says by name what is not supported. That ends a program with status 122, and returns
// cudaErrorNotSupported to a host such as Python. `help` and `kernel` may be NULL.
__attribute__((warn_unused_result)) cudaError_t
fail_unsupported(const char *message, const char *help, const char *kernel, SourceLoc where);
// The same for what the current call asks for, as "clusters of blocks".
__attribute__((warn_unused_result)) cudaError_t fail_feature(const char *feature);
// These end a host such as Python too. They are for work that a stream has begun, which has no
// caller left to return to.
_Noreturn void runtime_refuse(const char *message, const char *kernel, SourceLoc where);
_Noreturn void runtime_refuse_feature(const char *feature);

typedef struct {
  cudaError_t code;
  const char *name, *message;
} ErrorText;

ErrorText error_text(cudaError_t code);
// The same in the driver's terms, whose codes are mostly the runtime's. Its name is NULL if it has
// no such code.
ErrorText driver_error_text(int code);
// The driver's code for one of the runtime's.
int driver_error_code(cudaError_t code);
