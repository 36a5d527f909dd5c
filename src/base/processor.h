// The widest vector instructions that this computer has.
#pragma once
#include <stdint.h>

typedef enum { PROCESSOR_BASELINE, PROCESSOR_AVX2, PROCESSOR_AVX512 } ProcessorKind;

typedef struct {
  ProcessorKind kind;
  const char *name;
  // For compiled code: the 32-bit lanes of a chunk, or 0 if there is none, and the chunks that the
  // registers hold.
  uint8_t vector_lanes, vector_registers;
} Processor;

// WARPLAB_SIMD=baseline or avx2 sets a ceiling, so that one machine can test them all.
const Processor *processor_find(void);
