// What shuffles and votes compute, as the PTX manual defines it.
#pragma once
#include "gpu/engine/schedule/warp.h"

typedef struct {
  uint32_t lane; // the reader's own, if the one that it asked for is out of range
  bool is_in_range;
} ShuffleSource;

static inline ShuffleSource shuffle_source(CollectiveMode mode, unsigned lane, uint32_t operand,
                                           uint32_t clamp) {
  int own = (int)lane, b = (int)(operand % WARP_SIZE);
  int segment = (int)((clamp >> 8) % WARP_SIZE), first = own & segment;
  int limit = first | ((int)(clamp % WARP_SIZE) & ~segment);
  int source = mode == SHUFFLE_UP     ? own - b
               : mode == SHUFFLE_DOWN ? own + b
               : mode == SHUFFLE_BFLY ? own ^ b
                                      : first | (b & ~segment);
  bool is_in_range = mode == SHUFFLE_UP ? source >= limit : source <= limit;
  return (ShuffleSource){is_in_range ? (uint32_t)source : lane, is_in_range};
}

static inline bool vote_holds(CollectiveMode mode, LaneMask ballot, LaneMask group) {
  return mode == VOTE_ANY ? ballot != 0 : ballot == group || (mode == VOTE_UNI && !ballot);
}

// Sets the results and predicates of the lanes that meet. Of a shuffle, it gives each lane's
// source, and returns all of those.
LaneMask collective_compute(Exchange *x, const ControlDetail *how, LaneMask group,
                            uint8_t *sources);
