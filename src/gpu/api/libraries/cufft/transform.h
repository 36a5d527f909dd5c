// The task of a cuFFT call: a checked transform comes in, and goes to the host's library a line at
// a time, along each axis in turn.
#pragma once
#include <cufft.h>

#include "gpu/context/task.h"

// The batch is the first axis. A transform of a lower rank has extents of 1 after it.
enum { FFT_AXES = 4, FFT_LAST_AXIS = FFT_AXES - 1 };

typedef struct {
  cufftType type;
  bool has_strides; // or else its arrays are packed, but for the padding of real rows in place
  int64_t extents[FFT_AXES];
  int64_t strides[2][FFT_AXES]; // of the input and the output, in their elements
} FftShape;

typedef struct {
  FftShape shape;
  void *input, *output;
  int64_t direction;
} FftTransform;

static inline bool fft_is_double(cufftType type) { return type >= CUFFT_Z2Z; }
static inline bool fft_is_real(cufftType type, bool of_output) {
  return of_output ? type == CUFFT_C2R || type == CUFFT_Z2D
                   : type == CUFFT_R2C || type == CUFFT_D2Z;
}

TaskFunction fft_run;
