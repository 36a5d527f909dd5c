// Random numbers are made a batch at a time: first a generator's integers, and from those the
// numbers of a distribution.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <warplab/random/recurrences.h>

#include "gpu/ir/math_library.h"

enum { BATCH = MATH_MAX_LANES };

typedef enum {
  ENGINE_XORWOW,
  ENGINE_MRG,
  ENGINE_PHILOX,
  ENGINE_SOBOL32,
  ENGINE_SOBOL64
} EngineKind;

typedef enum { LAW_BITS, LAW_UNIFORM, LAW_NORMAL, LAW_LOG_NORMAL, LAW_POISSON } Law;

// Without padding, as a task's arguments must be.
typedef struct {
  Law law;
  uint32_t element_bytes;
  double mean, deviation; // of a Poisson distribution, only the first
} Distribution;

typedef union {
  _Alignas(64) uint32_t u32[BATCH];
  uint64_t u64[BATCH];
  float f32[BATCH];
  double f64[BATCH];
} DrawBatch;

typedef struct curandDiscreteDistribution_st PoissonTable;

// A distribution, with what it takes to make its numbers.
typedef struct {
  Distribution wanted;
  EngineKind engine;
  // So many batches of integers give so many of numbers.
  unsigned draws, results;
  PoissonTable *table;
  const MathFunction *log, *exp, *sinpi, *cospi, *normcdfinv;
} Shaper;

// The caller frees its table.
Shaper shaper_for(EngineKind engine, Distribution wanted);
// The integers of ENGINE_SOBOL64 have 64 bits.
void shaper_apply(const Shaper *shaper, const DrawBatch *draws, DrawBatch *results);
// Poisson numbers that have no columns come as normal ones until this turns the whole array.
void shaper_finish(const Shaper *shaper, void *numbers, uint64_t count);

// poisson.c. The caller frees the table.
PoissonTable *poisson_table(double lambda, size_t *bytes);
