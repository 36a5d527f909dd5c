// Runs are spread over their sites, and each site's demand on each part of the card is added up.
#include "gpu/observe/profile/summary.h"

#include <math.h>

#include "gpu/engine/kernel.h"
#include "gpu/observe/profile/request.h"

// DRAM serves pieces in no order more slowly, as if each were so many bytes.
enum { RANDOM_PIECE_BYTES = 96 };

static void add_run(SiteSummary *out, const Site *site, const PlannedSite *planned, RunTally run) {
  const Cost *cost = &planned->cost;
  double warps = (double)run.warps;
  double *demand = out->demand.of;
  demand[BOUND_L1] += warps * cost->l1;
  demand[BOUND_L2] += warps * cost->l2;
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

static void add_access(SiteSummary *out, const AccessTally *access) {
  double *demand = out->demand.of;
  out->counters = access->counters;
  demand[BOUND_L1] += (double)access->l1_cycles;
  demand[BOUND_L2] = (double)access->l2_units;
  demand[BOUND_DRAM] = (double)access->l2_sectors;
  demand[BOUND_BUS] = (double)access->bus_bytes;
  demand[BOUND_ATOMICS] = (double)access->atomic_passes;
  demand[BOUND_LATENCY] += (double)access->l1_cycles;
  out->misses = (double)access->misses;
  if (access->sample.actor.lanes) out->sample = &access->sample;
}

static void add_sites(Usage *usage, const Tallier *tallier, const Tallies *tallies) {
  uint32_t count = tallier->plan->site_count;
  if (tallier->detailed) {
    VEC_RESERVE(&usage->sites, count);
    usage->sites.count = count;
  }
  RunTally run = {0};
  for (uint32_t i = count; i-- > 0;) {
    const Site *site = &tallier->sites[i];
    const PlannedSite *planned = &tallier->plan->sites[i];
    if (i + 1 == count || site[1].run_start != site->run_start) run = (RunTally){0};
    run = (RunTally){run.warps + tallies->runs[i].warps, run.lanes + tallies->runs[i].lanes,
                     tallies->runs[i].splits};
    SiteSummary own = {0};
    if (site->access != ACCESS_NONE) {
      const AccessTally *access = &tallies->accesses[planned->access];
      add_access(&own, access);
      usage->random_pieces += (double)access->random_lines * (site->access == ACCESS_LOAD ? 1 : 2);
    }
    add_run(&own, site, planned, run);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
      usage->demand.of[bound] += own.demand.of[bound];
    usage->misses += own.misses;
    usage->work += (double)run.warps;
    if (!tallier->detailed) continue;
    counters_add(&usage->counters, &own.counters);
    usage->sites.items[i] = own;
  }
}

static void add_walks(Usage *usage, const Tallier *tallier, const Tallies *tallies) {
  double open[MAX_ROOTS + 2] = {0};
  for (uint32_t i = 0; i < tallier->plan->site_count; i++) {
    const PlannedSite *planned = &tallier->plan->sites[i];
    const AccessTally *access = &tallies->accesses[planned->access];
    if (!planned->revisits || !access->revisits) continue;
    double lines = (double)access->revisited_lines;
    usage->revisited_pieces += lines * (tallier->sites[i].access == ACCESS_LOAD ? 1 : 2);
    open[planned->array] = fmax(open[planned->array], lines / (double)access->revisits);
  }
  for (size_t array = 0; array < COUNT_OF(open); array++) usage->open_lines += open[array];
}

static double hottest_atomics_ns(const HotSpots *hot, const DeviceSpeed *speed) {
  double ns = 0;
  for (unsigned i = 0; hot && i < HOT_SPOTS; i++) {
    ns = fmax(ns, (double)hot->slices[i] * speed->atomic_ns);
    ns = fmax(ns, (double)hot->float_sectors[i] * speed->float_atomic_ns);
  }
  return ns;
}

void usage_measure(Usage *usage, Tallier *tallier) {
  *usage = (Usage){.sites = usage->sites, .regions = usage->regions};
  usage->sites.count = 0;
  const Tallies *tallies = tally_finish(tallier);
  footprint_finish(&tallier->footprint, &usage->regions);
  if (!tallies) return;
  add_sites(usage, tallier, tallies);
  add_walks(usage, tallier, tallies);
  usage->atomics_ns = hottest_atomics_ns(tallies->hot_spots, &tallier->device->speed);
  usage->all_blocks = tallies->all_blocks;
  usage->longest_block = tallies->longest_block;
  const Moments *inner = &tallies->inner_blocks;
  if (inner->sum > 0)
    usage->spread = sqrt(fmax(0, inner->count * inner->squares / (inner->sum * inner->sum) - 1));
}

void usage_copy(Usage *to, const Usage *from) {
  Usage copy = *from;
  copy.sites = to->sites;
  copy.regions = to->regions;
  copy.sites.count = copy.regions.count = 0;
  VEC_FOR_EACH (site, &from->sites) {
    VEC_PUSH(&copy.sites, *site);
    VEC_LAST(&copy.sites).sample = NULL;
  }
  VEC_FOR_EACH (use, &from->regions) VEC_PUSH(&copy.regions, *use);
  *to = copy;
}

void usage_free(Usage *usage) {
  VEC_FREE(&usage->sites);
  VEC_FREE(&usage->regions);
}

static Parts with_waits(Parts demand, double misses, double miss_cycles) {
  demand.of[BOUND_LATENCY] += misses * miss_cycles;
  return demand;
}

// The launch itself and its blocks belong to no site, and go with the time that warps spend.
static void share_out(Usage *usage, const Estimate *estimate, double miss_cycles) {
  Parts all = with_waits(usage->demand, usage->misses, miss_cycles);
  VEC_FOR_EACH (site, &usage->sites) {
    Parts own = with_waits(site->demand, site->misses, miss_cycles);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
      Bound measure = bound <= BOUND_BLOCKS ? BOUND_LATENCY : bound;
      double share = all.of[measure] > 0 ? own.of[measure] / all.of[measure] : 0;
      site->causes_ns.of[bound] = share * estimate->causes_ns.of[bound];
    }
  }
}

static double path_cycles(WarpTime path, double miss_cycles) {
  return path.cycles + path.misses * miss_cycles;
}

// The launch ran, so an estimate that would not let it was too high.
static uint32_t launch_registers(const Launch *launch) {
  uint32_t most = occupancy_most_registers((uint32_t)dim3_volume(launch->block), 1);
  return launch->kernel->resources.registers < most ? launch->kernel->resources.registers : most;
}

static Occupancy launch_occupancy(const Device *device, const Launch *launch) {
  uint32_t static_bytes = kernel_info(launch->kernel)->static_shared_bytes;
  return occupancy_compute(
      device->sm, (BlockNeeds){.threads = (uint32_t)dim3_volume(launch->block),
                               .registers = launch_registers(launch),
                               .shared_bytes = static_bytes + launch->dynamic_shared_bytes});
}

// Threads that each walk a chunk keep a line of it open. If those of all that run at once are more
// than L2 holds, a line leaves it before its thread comes back.
static double walk_spill_rate(const Summary *summary, const Device *device, const Launch *launch) {
  const Occupancy *occupancy = &summary->work.occupancy;
  double blocks = fmin((double)dim3_volume(launch->grid),
                       (double)occupancy->blocks_per_sm * device->multiprocessors);
  return l2_spill_rate(device, blocks * occupancy->warps_per_block * summary->usage.open_lines *
                                   LINE_BYTES);
}

void summary_make(Summary *summary, const Device *device, L2Contents *cache, const Launch *launch) {
  Usage *usage = &summary->usage;
  Traffic traffic = l2_settle(cache, device, &usage->regions);
  double miss_cycles = model_miss_cycles(device, traffic.miss_rate);
  summary->work =
      (KernelWork){.demand = usage->demand,
                   .longest_block_cycles = path_cycles(usage->longest_block, miss_cycles),
                   .occupancy = launch_occupancy(device, launch),
                   .registers = launch_registers(launch)};
  double *demand = summary->work.demand.of;
  demand[BOUND_LAUNCH] = 1;
  demand[BOUND_BLOCKS] = (double)dim3_volume(launch->grid);
  // Random accesses to more than the cache holds fetch the same pieces again and again.
  double walk_rate = fmin(traffic.spill_rate, walk_spill_rate(summary, device, launch));
  double refetched =
      fmax(usage->random_pieces * traffic.spill_rate, usage->revisited_pieces * walk_rate);
  demand[BOUND_DRAM] = fmax((double)traffic.dram_bytes, refetched * RANDOM_PIECE_BYTES);
  demand[BOUND_ATOMICS] = usage->atomics_ns;
  demand[BOUND_LATENCY] = path_cycles(usage->all_blocks, miss_cycles);

  summary->counters = usage->counters;
  summary->counters.footprint_bytes = traffic.footprint_bytes;
  summary->counters.dram_bytes = (uint64_t)demand[BOUND_DRAM];
  summary->estimate = model_kernel(device, &summary->work);
  share_out(usage, &summary->estimate, miss_cycles);
}
