// What is known about a kernel before it runs: its sites come in, and what each costs on a card
// goes out.
#pragma once
#include "device/device.h"
#include "gpu/engine/image.h"
#include "gpu/observe/profile/model.h"

// Of one warp's executing one site, apart from what depends on its addresses.
typedef struct {
  float issue, fp32, fp64, integer, special, l1; // as parts.def counts them
  float cycles;                                  // until the warp can go on
  uint16_t fp32_flops, fp64_flops, tensor_flops;
} Cost;

typedef struct {
  Cost cost;
  float run_cycles; // of the sites from the start of its run to this one
  uint32_t access;  // its index among the sites that access memory
  // A warp waits once for a group of loads. If the site is the first of one: through so many turns
  // of its loop the group lasts. Otherwise 0.
  uint8_t group_turns;
  // Of an atomic:
  bool adds_floats;
  bool result_needed; // the warp waits for it
  bool is_combined;   // the compiler makes one operation of a warp's
} PlannedSite;

typedef struct {
  PlannedSite *sites;
  uint32_t site_count, access_count;
  bool has_atomics;
} Plan;

Plan plan_make(const KernelInfo *kernel, const Device *device);
