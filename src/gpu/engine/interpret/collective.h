// What shuffles and votes compute, as the PTX manual defines it.
#pragma once
#include "gpu/engine/schedule/warp.h"

typedef struct {
  uint32_t lane; // the reader's own, if the one that it asked for is out of range
  bool is_in_range;
} ShuffleSource;

// The lanes that a mask has bits for: a warp, or for PTX's own instructions, each half of one
// of 64.
static inline unsigned mask_span(bool is_wide) {
  return is_wide ? (unsigned)WARP_SIZE : (unsigned)PTX_WARP_SIZE;
}

// The lane that bit 0 of such a mask stands for.
static inline unsigned span_start(unsigned span, unsigned lane) {
  return span < WARP_SIZE ? lane & -span : 0;
}

// `masks` has 64 or 32 bits for each lane.
static inline LaneMask named_lanes(const ControlDetail *how, const void *masks, unsigned lane) {
  if (how->is_wide) return ((const uint64_t *)masks)[lane];
  return (LaneMask)((const uint32_t *)masks)[lane] << span_start(PTX_WARP_SIZE, lane);
}

static inline void give_lanes(Exchange *x, bool is_wide, unsigned lane, LaneMask lanes) {
  if (WARP_SIZE > (int)PTX_WARP_SIZE && is_wide)
    x->wide_result[lane] = lanes;
  else
    x->result[lane] = (uint32_t)(lanes >> span_start(PTX_WARP_SIZE, lane));
}

// `span` is a power of two.
static inline ShuffleSource shuffle_source(CollectiveMode mode, unsigned span, unsigned lane,
                                           uint32_t operand, uint32_t clamp) {
  uint32_t last = span - 1;
  int own = (int)(lane & last), b = (int)(operand & last);
  int segment = (int)(clamp >> 8 & last), first = own & segment;
  int limit = first | ((int)(clamp & last) & ~segment);
  int source = mode == SHUFFLE_UP     ? own - b
               : mode == SHUFFLE_DOWN ? own + b
               : mode == SHUFFLE_BFLY ? own ^ b
                                      : first | (b & ~segment);
  bool is_in_range = mode == SHUFFLE_UP ? source >= limit : source <= limit;
  return (ShuffleSource){is_in_range ? span_start(span, lane) + (uint32_t)source : lane,
                         is_in_range};
}

static inline bool vote_holds(CollectiveMode mode, LaneMask ballot, LaneMask group) {
  return mode == VOTE_ANY ? ballot != 0 : ballot == group || (mode == VOTE_UNI && !ballot);
}

// Sets the results and predicates of the lanes that meet. Of a shuffle, it gives each lane's
// source, and returns all of those.
LaneMask collective_compute(Exchange *x, const ControlDetail *how, LaneMask group,
                            uint8_t *sources);
