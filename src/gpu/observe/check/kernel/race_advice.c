// A race comes in, with what its kernel uses to order threads. Its headline and its help go out.
#include "gpu/observe/check/kernel/races.h"
#include "gpu/observe/check/kernel/words.h"
#include "gpu/observe/check/race/lockstep.h"

static const RaceFacts *facts_of(const Inspection *inspection) {
  return race_watch_facts(inspection->race_watch);
}

// As in `bins[b]++`.
static bool is_lost_update(const Inspection *inspection, RacingSites sites) {
  const Site *all = inspection->kernel->sites;
  return may_lose_update(facts_of(inspection), all, (uint32_t)(sites.first - all),
                         (uint32_t)(sites.second - all));
}

static bool lacks_fence_under_lock(const Inspection *inspection, const Race *race) {
  const RaceFacts *facts = facts_of(inspection);
  for (int end = 0; end < 2; end++)
    if (!facts->sites[race->ends[end].site].is_under_lock) return false;
  return race->lacks_acquire || facts->fences[SCOPE_BLOCK] + facts->fences[SCOPE_DEVICE] < 2;
}

static const char *fence_for(const Race *race) {
  return race->region.kind == REGION_SHARED ? "`__threadfence_block()`" : "`__threadfence()`";
}

static const char *help_with_atomics(const Inspection *inspection, const Race *race,
                                     RacingSites sites) {
  const Site *first = sites.first, *second = sites.second;
  if (first->is_atomic && second->is_atomic)
    return "an atomic whose name ends in `_block` is atomic only within its block: use the plain "
           "one";
  const SiteFacts *facts = facts_of(inspection)->sites;
  if (facts[first - inspection->kernel->sites].spins && !first->is_atomic)
    return "two threads can both see the lock free before either sets it: test and set it in one "
           "step, with `while (atomicCAS(lock, 0, 1))`, and release it with `atomicExch`";
  if (second->access != ACCESS_ATOMIC) return NULL;
  if (first->access == ACCESS_STORE && first > second &&
      facts[second - inspection->kernel->sites].takes_lock)
    return "release the lock with `__threadfence()` and then `atomicExch`, not with a plain store";
  if (first->access == ACCESS_STORE && race->distance == BETWEEN_BLOCKS)
    return "an atomic is safe only beside other atomics: set the starting value before the launch, "
           "with `cudaMemset`, or use `atomicExch`";
  if (first->access == ACCESS_LOAD && first < second)
    return "another thread may change the element between this read and the atomic: go by the old "
           "value that the atomic returns, and repeat an `atomicCAS` until that is the one "
           "expected; or put a barrier between the two";
  return NULL;
}

static const char *help_with_signals(Inspection *inspection, const Race *race) {
  const RaceFacts *facts = facts_of(inspection);
  bool is_far = race->distance == BETWEEN_BLOCKS;
  if (is_far && facts->fences[SCOPE_BLOCK] && !facts->fences[SCOPE_DEVICE])
    return "`__threadfence_block()` orders memory only for its own block: use `__threadfence()`";
  if (lacks_fence_under_lock(inspection, race))
    return SAY(inspection,
               "the lock lets one thread in at a time, but that thread may still see old values: "
               "call %s right after taking the lock, and again right before releasing it",
               fence_for(race));
  if (race->lacks_acquire)
    return SAY(inspection,
               "the other thread's signal arrives, but nothing orders it before this access: call "
               "%s after the read or atomic that sees the signal",
               fence_for(race));
  return NULL;
}

static const char *help_between_blocks(const Inspection *inspection) {
  if (inspection->launch->is_cooperative)
    return "call `grid.sync()` between the two accesses; a loop needs one at the end of each round "
           "too, before the data is overwritten";
  if (facts_of(inspection)->listens)
    return "a flag, ticket or lock orders other accesses only with fences: call `__threadfence()` "
           "before the atomic or store that signals, and after the one that sees the signal; or "
           "split the kernel in two launches";
  return "write to a second buffer instead of in place, or split the kernel in two launches: only "
         "the end of a kernel waits for all blocks";
}

static const char *help_in_block(Inspection *inspection, const Race *race, RacingSites sites) {
  const RaceFacts *facts = facts_of(inspection);
  if (facts->raises_flag && !inspection->kernel->has_fine_ordering)
    return SAY(inspection,
               "a flag orders other accesses only with fences: call %s before the store that sets "
               "it, and after the read that sees it; or use `__syncthreads()`",
               fence_for(race));
  if (race->distance == BETWEEN_LANES)
    return "call `__syncwarp()` or `__syncthreads()` between the two accesses; if they are in one "
           "statement, read into a variable first";
  if (is_same_line(sites.first->where, sites.second->where))
    return "put a `__syncthreads()` between the steps, where every thread reaches it; if a step "
           "reads what it also writes, read into a variable, synchronize, and then write";
  if (sites.first->access == ACCESS_LOAD &&
      compare_places(sites.first->where, sites.second->where) < 0)
    return "call `__syncthreads()` after the read and before the write; in a loop, also after the "
           "write";
  return "call `__syncthreads()` between the two accesses; a loop needs one at the end of each "
         "round too, before the data is overwritten";
}

const char *race_help(Inspection *inspection, const Race *race, RacingSites sites) {
  const char *help = help_with_atomics(inspection, race, sites);
  if (!help) help = help_with_signals(inspection, race);
  if (help) return help;
  if (is_lost_update(inspection, sites) &&
      facts_of(inspection)->sites[sites.first - inspection->kernel->sites].finds_extreme)
    return "another thread may store a better value between this test and this store, and that "
           "value is then lost: do both in one step, with `atomicMax` or `atomicMin`, or for "
           "floats with a loop around `atomicCAS`";
  if (is_lost_update(inspection, sites))
    return "each thread reads, changes and writes the element, so updates get lost: use an atomic "
           "such as `atomicAdd(&element, value)`, or give each thread an element of its own";
  if (sites.first->access == ACCESS_STORE && sites.first == sites.second)
    return "give each thread an element of its own: check that the index uses every one of "
           "`threadIdx` and `blockIdx` that varies, or let only one thread write";
  if (facts_of(inspection)->splits_barrier &&
      (race->distance != BETWEEN_BLOCKS || inspection->launch->is_cooperative))
    return "a split barrier orders only what comes before its arrival, and only before what comes "
           "after its wait: move the first access before the one, and the second after the other";
  return race->distance == BETWEEN_BLOCKS ? help_between_blocks(inspection)
                                          : help_in_block(inspection, race, sites);
}

const char *race_headline(Inspection *inspection, const Race *race, RacingSites sites) {
  const Site *first = sites.first, *second = sites.second;
  const char *name = say_region(inspection, &race->region, first->where);
  const char *how = race->distance == BETWEEN_BLOCKS ? "by different blocks, in no fixed order"
                                                     : "with no barrier in between";
  if (lacks_fence_under_lock(inspection, race))
    return SAY(inspection, "%s is shared under a lock that lacks a fence", name);
  if (is_lost_update(inspection, sites))
    return SAY(inspection, "several threads update one element of %s at the same time", name);
  if (first->access == ACCESS_ATOMIC)
    return SAY(inspection, "%s is updated by different blocks with atomics meant for one", name);
  if (second->access == ACCESS_ATOMIC)
    return SAY(inspection, "%s is updated atomically and also %s plainly, in no fixed order", name,
               first->access == ACCESS_LOAD ? "read" : "written");
  if (first->access == ACCESS_STORE)
    return SAY(inspection, "several threads write different values to one element of %s", name);
  return SAY(inspection, "%s is written and read %s", name, how);
}
