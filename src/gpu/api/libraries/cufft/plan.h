// A cuFFT plan, as its entry points share it.
#pragma once
#include <cufftXt.h>

#include "gpu/api/libraries/cufft/transform.h"
#include "gpu/api/libraries/library.h"

typedef struct {
  const void *kernel; // of include/warplab/fft_callbacks.h; NULL if there is no callback
  void *function, *info;
  void *packed; // device memory between it and the transform
} FftCallback;

typedef struct {
  Handle handle; // the program knows it by its id plus 1
  const Context *context;
  cudaStream_t stream;
  FftShape shape;                    // its type is 0 until it is made
  FftCallback callbacks[2];          // of the input and the output
  int card_count, cards[MOST_CARDS]; // by cufftXtSetGPUs, or else none
} FftPlan;

#define BAD_PLAN STATUS(CUFFT_INVALID_PLAN)
#define BAD_VALUE STATUS(CUFFT_INVALID_VALUE)
#define FFT_TRY(step)                                                                              \
  do {                                                                                             \
    cufftResult step_result = (step);                                                              \
    if (step_result) return step_result;                                                           \
  } while (0)

// NULL if the call has failed with CUFFT_INVALID_PLAN.
FftPlan *fft_find_plan(cufftHandle number);
// The same for one that has its sizes.
FftPlan *fft_find_made_plan(cufftHandle number);
// A `type` of 0 stands for the plan's own.
cufftResult fft_check_execution(const FftPlan *plan, cufftType type, int direction);
