// What lib/warplab/fft.so exports: the transform of one line of doubles, by Eigen's KissFFT.
#pragma once
#include <stdbool.h>

// The complex end of a real line of n has n / 2 + 1 elements. No direction scales.
typedef enum { FFT_FORWARD, FFT_INVERSE, FFT_FROM_REAL, FFT_TO_REAL } FftKind;

// The two do not overlap. Any thread may call it. False if the host's memory ran out.
typedef bool FftLine(FftKind kind, double *to, const double *from, int n);
#define FFT_LINE_SYMBOL "warplab_fft_line"
