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

// The input or the output.
typedef struct {
  char *bytes;
  bool is_double;
  uint32_t parts; // of an element: 1 or 2
  int64_t extents[FFT_AXES], strides[FFT_AXES];
} FftSide;

static inline uint32_t fft_element_bytes(const FftSide *side) {
  return side->parts * (side->is_double ? 8 : 4);
}

// All but its bytes.
FftSide fft_side(const FftTransform *transform, bool is_output);

TaskFunction fft_run;
