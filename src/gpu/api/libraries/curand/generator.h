// A generator of cuRAND's host API, and how a call's numbers get into its array.
#pragma once
#include <curand.h>

#include "gpu/api/libraries/curand/fill.h"
#include "gpu/api/libraries/library.h"

typedef struct curandGenerator_st {
  Handle handle;
  Sequence sequence;
  // Where a new seed takes it. As on a card this counts turns, even where a position does not.
  uint64_t restart;
  cudaStream_t stream;
  bool is_on_host;
  bool is_scrambled; // it can be set up, but gives no numbers
  bool is_started;   // its states fit its sequence
  States *states;    // in device memory unless it is on the host; NULL if it is quasirandom
} Generator;

static inline bool generator_is_quasi(const Generator *generator) {
  return generator->sequence.engine >= ENGINE_SOBOL32;
}

// Returns from the entry point unless the generator is live.
#define GENERATOR_CALL(generator)                                                                  \
  API_QUERY;                                                                                       \
  if (!generator_check(generator)) return CURAND_STATUS_NOT_INITIALIZED
bool generator_check(const Generator *generator);

// Device memory that is named after the call in progress, or NULL if that has failed.
void *generator_allocate(size_t bytes);
// Waits for the device, as cudaFree does. False if `pointer` is not such memory.
bool generator_release(void *pointer);
curandStatus_t refuse_scrambling(void);

// tables.c. False if the call has failed for it.
bool poisson_check_mean(double lambda);
