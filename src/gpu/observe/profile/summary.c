// Runs are spread over their sites, and each site's demand on each part of the card is added up.
#include "gpu/observe/profile/summary.h"

#include <math.h>

// DRAM serves pieces in no order more slowly, as if each were so many bytes.
enum { RANDOM_PIECE_BYTES = 96 };

static void add_run(SiteSummary *out, const Site *site, const PlannedSite *planned, RunTally run) {
  const Cost *cost = &planned->cost;
  double warps = (double)run.warps;
  double *demand = out->demand.of;
  demand[BOUND_L1] += warps * cost->l1;
  demand[BOUND_ISSUE] = warps * cost->issue;
  demand[BOUND_FP32] = warps * cost->fp32;
  demand[BOUND_FP64] = warps * cost->fp64;
  demand[BOUND_INTEGER] = warps * cost->integer;
  demand[BOUND_SPECIAL] = warps * cost->special;
  demand[BOUND_LATENCY] += warps * cost->cycles;

  Counters *counters = &out->counters;
  uint64_t instructions = planned->instructions;
  counters->warp_instructions = run.warps * instructions;
  counters->thread_instructions = run.lanes * instructions;
  counters->fp32_flops = run.lanes * cost->fp32_flops;
  counters->fp64_flops = run.lanes * cost->fp64_flops;
  counters->tensor_flops = run.lanes * cost->tensor_flops;
  if (site->unit == UNIT_BARRIER) counters->barriers = run.warps;
  if (site->unit == UNIT_WARP) counters->shuffles = run.warps;
  if (site->unit == UNIT_BRANCH) {
    counters->branches = run.warps;
    counters->divergent_branches = run.splits;
  }
}

static void add_access(SiteSummary *out, const AccessTally *access, double miss_cycles) {
  double *demand = out->demand.of;
  out->counters = access->counters;
  demand[BOUND_L1] += (double)access->l1_cycles;
  demand[BOUND_L2] = (double)access->l2_units;
  demand[BOUND_DRAM] = (double)access->l2_sectors;
  demand[BOUND_BUS] = (double)access->bus_bytes;
  demand[BOUND_ATOMICS] = (double)access->atomic_passes;
  demand[BOUND_LATENCY] += (double)access->l1_cycles + (double)access->misses * miss_cycles;
  if (access->sample.actor.lanes) out->sample = &access->sample;
}

static void add_sites(Summary *summary, const Tallier *tallier, const Tallies *tallies,
                      double miss_cycles) {
  uint32_t count = tallier->plan->site_count;
  if (tallier->detailed) {
    VEC_RESERVE(&summary->sites, count);
    summary->sites.count = count;
  }
  RunTally run = {0};
  for (uint32_t i = count; i-- > 0;) {
    const Site *site = &tallier->sites[i];
    const PlannedSite *planned = &tallier->plan->sites[i];
    if (i + 1 == count || site[1].run_start != site->run_start) run = (RunTally){0};
    run = (RunTally){run.warps + tallies->runs[i].warps, run.lanes + tallies->runs[i].lanes,
                     tallies->runs[i].splits};
    SiteSummary own = {0};
    if (site->access != ACCESS_NONE)
      add_access(&own, &tallies->accesses[planned->access], miss_cycles);
    add_run(&own, site, planned, run);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
      summary->work.demand.of[bound] += own.demand.of[bound];
    if (!tallier->detailed) continue;
    counters_add(&summary->counters, &own.counters);
    summary->sites.items[i] = own;
  }
}

static double hottest_atomics_ns(const HotSpots *hot, const DeviceSpeed *speed) {
  double ns = 0;
  for (unsigned i = 0; hot && i < HOT_SPOTS; i++) {
    ns = fmax(ns, (double)hot->slices[i] * speed->atomic_ns);
    ns = fmax(ns, (double)hot->float_sectors[i] * speed->float_atomic_ns);
  }
  return ns;
}

// Random accesses to more than the cache holds fetch the same pieces again and again.
static double dram_bytes(const Tallier *tallier, const Tallies *tallies, Traffic traffic) {
  double pieces = 0;
  for (uint32_t i = 0; i < tallier->plan->site_count; i++) {
    const Site *site = &tallier->sites[i];
    if (site->access == ACCESS_NONE) continue;
    double lines = (double)tallies->accesses[tallier->plan->sites[i].access].random_lines;
    pieces += site->access == ACCESS_LOAD ? lines : 2 * lines;
  }
  return fmax((double)traffic.dram_bytes, pieces * RANDOM_PIECE_BYTES * traffic.spill_rate);
}

// The launch itself and its blocks belong to no site, and go with the time that warps spend.
static void share_out(Summary *summary, const Parts *all_sites) {
  VEC_FOR_EACH (site, &summary->sites) {
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
      Bound measure = bound <= BOUND_BLOCKS ? BOUND_LATENCY : bound;
      double all = all_sites->of[measure];
      double share = all > 0 ? site->demand.of[measure] / all : 0;
      site->causes_ns.of[bound] = share * summary->estimate.causes_ns.of[bound];
    }
  }
}

static double path_cycles(WarpTime path, double miss_cycles) {
  return path.cycles + path.misses * miss_cycles;
}

static Occupancy launch_occupancy(const Device *device, const Launch *launch) {
  uint32_t static_bytes = kernel_info(launch->kernel)->static_shared_bytes;
  return occupancy_compute(
      device->sm, (BlockNeeds){.threads = (uint32_t)dim3_volume(launch->block),
                               .registers = ASSUMED_REGISTERS,
                               .shared_bytes = static_bytes + launch->dynamic_shared_bytes});
}

void summary_make(Summary *summary, Tallier *tallier, L2Contents *cache, const Launch *launch) {
  const Device *device = tallier->device;
  const Tallies *tallies = tally_finish(tallier);
  Traffic traffic = footprint_settle(&tallier->footprint, cache, device);
  summary->counters = (Counters){.footprint_bytes = traffic.footprint_bytes};
  summary->work = (KernelWork){.occupancy = launch_occupancy(device, launch)};
  summary->sites.count = 0;

  double *demand = summary->work.demand.of;
  Parts all_sites = {0};
  if (tallies) {
    double miss_cycles = model_miss_cycles(device, traffic.miss_rate);
    add_sites(summary, tallier, tallies, miss_cycles);
    all_sites = summary->work.demand;
    demand[BOUND_DRAM] = dram_bytes(tallier, tallies, traffic);
    demand[BOUND_ATOMICS] = hottest_atomics_ns(tallies->hot_spots, &device->speed);
    demand[BOUND_LATENCY] = path_cycles(tallies->all_blocks, miss_cycles);
    summary->work.longest_block_cycles = path_cycles(tallies->longest_block, miss_cycles);
  }
  demand[BOUND_LAUNCH] = 1;
  demand[BOUND_BLOCKS] = (double)dim3_volume(launch->grid);
  summary->counters.dram_bytes = (uint64_t)demand[BOUND_DRAM];
  summary->estimate = model_kernel(device, &summary->work);
  share_out(summary, &all_sites);
}
