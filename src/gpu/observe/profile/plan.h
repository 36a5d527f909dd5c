// What is known about a kernel before it runs: its graph comes in, and what each costs on a card
// goes out.
#pragma once
#include "device/device.h"
#include "gpu/engine/image.h"
#include "gpu/observe/profile/model.h"

// Of one warp's executing one site, apart from what depends on its addresses.
typedef struct {
  float issue, fp32, fp64, integer, special, l1, l2; // as parts.def counts them
  float cycles;                                      // until the warp can go on
  uint16_t fp32_flops, fp64_flops, tensor_flops;
} Cost;

typedef struct {
  Cost cost;
  float run_cycles; // of the sites from the start of its run to this one
  uint32_t access;  // its index among the sites that access memory
  // A warp waits once for a group of loads. If the site is the first of one: through so many turns
  // of its loop the group lasts. Otherwise 0.
  uint8_t group_turns;
  uint32_t instructions; // that it counts as
  // It adds to the longest chain of instructions, each needing the one before, since the last
  // branch.
  bool lengthens_chain;
  bool is_bulk; // part of the loop that stands for a bulk copy, which a unit beside the warps makes
  bool joins_later; // one instruction of a card does its work and that of the site that uses it
  bool wraps; // its index is a remainder, so lanes far apart may come back to a line much later
  // A card overlaps this load with an earlier one that no branch separates from it.
  bool overlaps_earlier_load;
  // Of an access in a loop, through which threads may each walk their own chunk: the array that it
  // reaches, counted from 1; and whether it is the first there since the warp last waited.
  uint8_t array;
  bool revisits;
  // If it is not 0, a card's assembler merges this shared load with its neighbours into one of so
  // many bytes, provided that their address is aligned. This one's bytes start at `window_offset`.
  uint8_t window_bytes, window_offset;
  bool continues_earlier_load; // it is not the first of those
  // Of an atomic:
  bool increments; // it adds the constant 1
  bool adds_floats;
  bool result_needed; // the warp waits for it
  bool is_combined;   // the compiler makes one operation of a warp's
} PlannedSite;

typedef struct {
  PlannedSite *sites;
  uint32_t site_count, access_count;
  bool has_atomics;
} Plan;

Plan plan_make(const Kernel *kernel, const Device *device);
