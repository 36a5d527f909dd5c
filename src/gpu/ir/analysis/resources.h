// What a kernel would take of a card: each thread's registers and stack. Only a card's assembler
// knows them, so there is a likely figure, and where a program's fate hangs on it a least one.
#pragma once
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/analysis/placement.h"

#define UNBOUNDED_STACK UINT32_MAX

// The bytes of a thread's stack that one call of a function takes.
typedef struct {
  uint32_t likely, least;
} CardFrame;

typedef struct {
  uint32_t registers, least_registers;
  uint32_t spilled_registers; // that it needs beyond its bounds
  const uint16_t *spills;     // the same by run, or NULL if there are none
  const CardFrame *frames;    // by function
  uint32_t largest_frame;     // of those that are called
  const bool *is_tail_call;   // by site, if it has calls: a card needs no frame for that one
  // For its deepest chain of calls. UNBOUNDED_STACK if a function may call itself, also through a
  // pointer, which can lead to any function whose address is taken.
  uint32_t stack_bytes;
  const SharedPlace *shared_places; // see placement.h
} Resources;

// The tables are in `graph->lasting`.
Resources analyze_resources(const Graph *graph, const Variation *varies);
// So many nested calls of any of its functions fit in a stack of that size.
uint64_t resources_safe_depth(const Resources *resources, uint64_t stack_bytes);
