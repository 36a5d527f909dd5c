// What every entry point of the driver API shares. The driver is a layer over the runtime: its
// calls make the runtime's, which then count as theirs.
//
//     CUresult cuExample(int *out) {
//       DRIVER_CALL(CONTEXT);
//       DRIVER_TRY(check_given(out, "result"));
//       return driver_result(cudaExample(out));
#pragma once
#define WARPLAB_DEFINES_DRIVER
#include <cuda.h>

#include "gpu/api/cudart/runtime.h"

// What must have been done before a call.
typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT } DriverNeeds;

typedef struct {
  Call call;
  bool is_in_driver;
  cudaError_t last_error;
} DriverCaller;

#define DRIVER_CALL(needs)                                                                         \
  __attribute__((cleanup(driver_leave), unused)) const DriverCaller outer =                        \
      driver_enter((Call){__func__, __builtin_return_address(0)});                                 \
  DRIVER_TRY(driver_admit(NEEDS_##needs))

#define DRIVER_TRY(step)                                                                           \
  do {                                                                                             \
    cudaError_t step_error = (step);                                                               \
    if (step_error) return driver_result(step_error);                                              \
  } while (0)

// Programs that were built with NVIDIA's header, and wrappers, know the function as NAME_v2.
#define ALSO_V2(name) ALSO_AS(name, _v2)
#define ALSO_AS(name, suffix) EXPORTED __attribute__((alias(#name))) __typeof__(name) name##suffix

DriverCaller driver_enter(Call call);
void driver_leave(const DriverCaller *outer);
cudaError_t driver_admit(DriverNeeds needs);

static inline CUresult driver_result(cudaError_t error) {
  return (CUresult)driver_error_code(error);
}

static inline cudaError_t check_given(const void *pointer, const char *what) {
  return pointer ? cudaSuccess : fail_null(what);
}

// That it is live, which a primary context is only while something holds it.
cudaError_t check_context(CUcontext context);
// Makes it the thread's current one, and returns the one that was. Either may be NULL.
CUcontext driver_switch(CUcontext context);
