#include "gpu/observe/check/kernel/races.h"

#include <string.h>

#include "gpu/observe/check/kernel/words.h"

// The end that a finding leads with: a read if there is one, else the later line.
static int primary_end(const Inspection *inspection, const Race *race) {
  const Site *a = site_at(inspection, race->ends[0].site),
             *b = site_at(inspection, race->ends[1].site);
  return a->access != b->access ? b->access < a->access : compare_places(a->where, b->where) <= 0;
}

static const Site *end_site(const Inspection *inspection, const Race *race, bool primary) {
  return site_at(inspection, race->ends[primary_end(inspection, race) == primary].site);
}

static bool is_in_library(SourceLoc where) {
  return where.file && (strstr(where.file, "/thrust/") || strstr(where.file, "/cub/"));
}

// Whether two stores race depends on their values, which a race can change, so a pair with a read
// makes the steadier example.
static int by_merit(const void *left, const void *right, void *inspection) {
  const Race *a = left, *b = right;
  const Site *a_first = end_site(inspection, a, true), *b_first = end_site(inspection, b, true);
  bool a_reads = a_first->access == ACCESS_LOAD, b_reads = b_first->access == ACCESS_LOAD;
  if (a_reads != b_reads) return a_reads ? -1 : 1;
  if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
  for (int primary = 1; primary >= 0; primary--) {
    int order = compare_places(end_site(inspection, a, primary)->where,
                               end_site(inspection, b, primary)->where);
    if (order) return order;
  }
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool share_a_line(const Inspection *inspection, size_t a, size_t b) {
  const Race *races = inspection->seen.races.items;
  for (int pair = 0; pair < 4; pair++)
    if (is_same_line(site_at(inspection, races[a].ends[pair / 2].site)->where,
                     site_at(inspection, races[b].ends[pair % 2].site)->where))
      return true;
  return false;
}

// As in `bins[b]++`.
static bool is_lost_update(const Inspection *inspection, const Race *race) {
  const Site *read = end_site(inspection, race, true), *write = end_site(inspection, race, false);
  const SiteFacts *facts = race_watch_facts(inspection->race_watch)->sites;
  SourceLoc written_back = facts[read - inspection->kernel->sites].written_back_at;
  return read->access == ACCESS_LOAD && write->access == ACCESS_STORE &&
         written_back.line == write->where.line && written_back.column == write->where.column;
}

static bool has_fence(const Inspection *inspection, MemoryScope scope) {
  for (uint32_t i = 0; i < inspection->kernel->site_count; i++)
    if (site_at(inspection, i)->unit == UNIT_FENCE && site_at(inspection, i)->scope == scope)
      return true;
  return false;
}

static const char *help_between_blocks(const Inspection *inspection, const Race *race) {
  if (has_fence(inspection, SCOPE_BLOCK) && !has_fence(inspection, SCOPE_DEVICE))
    return "`__threadfence_block()` orders memory only for its own block: use `__threadfence()`";
  if (race->lacks_acquire)
    return "the signal from the other block arrives, but nothing orders it before this access: "
           "call `__threadfence()` after the atomic that receives it";
  if (inspection->launch->is_cooperative)
    return "call `grid.sync()` between the two accesses; a loop needs one at the end of each round "
           "too, before the data is overwritten";
  if (inspection->kernel->polls)
    return "an atomic flag, ticket or lock orders other accesses only with fences: call "
           "`__threadfence()` before the atomic that signals, and after the one that sees the "
           "signal; or split the kernel in two launches";
  return "write to a second buffer instead of in place, or split the kernel in two launches: only "
         "the end of a kernel waits for all blocks";
}

static const char *help_for(const Inspection *inspection, const Race *race) {
  const Site *first = end_site(inspection, race, true), *second = end_site(inspection, race, false);
  bool is_far = race->distance == BETWEEN_BLOCKS;
  if (first->order >= ORDER_RELAXED && second->order >= ORDER_RELAXED)
    return "an atomic whose name ends in `_block` is atomic only within its block: use the plain "
           "one";
  if (is_lost_update(inspection, race) && !(is_far && inspection->kernel->has_fine_ordering))
    return "each thread reads, changes and writes the element, so updates get lost: use an atomic "
           "such as `atomicAdd(&element, value)`, or give each thread an "
           "element of its own";
  if (second->access == ACCESS_ATOMIC && first->access == ACCESS_STORE && is_far)
    return "an atomic is safe only beside other atomics: set the starting value before the launch, "
           "with `cudaMemset`, or use `atomicExch`";
  if (first->access == ACCESS_STORE && second->access == ACCESS_STORE && first == second)
    return "give each thread an element of its own: check that the index uses every one of "
           "`threadIdx` and `blockIdx` that varies, or let only one thread write";
  if (is_far) return help_between_blocks(inspection, race);
  if (race->lacks_acquire)
    return "call `__threadfence_block()` after the atomic that receives the other thread's signal";
  if (race->distance == BETWEEN_LANES)
    return "call `__syncwarp()` or `__syncthreads()` between the two accesses; if they are in one "
           "statement, read into a variable first";
  if (is_same_line(first->where, second->where))
    return "put a `__syncthreads()` between the steps, where every thread reaches it; if a step "
           "reads what it also writes, read into a variable, synchronize, and then write";
  if (first->access == ACCESS_LOAD && compare_places(first->where, second->where) < 0)
    return "call `__syncthreads()` after the read and before the write; in a loop, also after the "
           "write";
  return "call `__syncthreads()` between the two accesses; a loop needs one at the end of each "
         "round too, before the data is overwritten";
}

static const char *headline(Inspection *inspection, const Race *race) {
  const Site *first = end_site(inspection, race, true), *second = end_site(inspection, race, false);
  const char *name = say_region(inspection, &race->region, first->where);
  const char *how = race->distance == BETWEEN_BLOCKS ? "by different blocks, in no fixed order"
                                                     : "with no barrier in between";
  if (is_lost_update(inspection, race))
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

static const char *say_racer(Inspection *inspection, const Race *race, const Actor *actor) {
  const char *thread = say_thread(inspection, actor);
  return race->distance == BETWEEN_WARPS ? SAY(inspection, "%s (warp %u)", thread, actor->warp)
                                         : thread;
}

static void report(Inspection *inspection, const Race *race, uint64_t count) {
  int primary = primary_end(inspection, race);
  const Site *first = end_site(inspection, race, true), *second = end_site(inspection, race, false);
  Finding finding = start_finding(inspection, FINDING_RACE, count);
  finding.message = headline(inspection, race);
  add_location(&finding, first->where,
               SAY(inspection, "%s %s the same element, maybe earlier and maybe later",
                   say_racer(inspection, race, &race->ends[primary]), say_verb(first)));
  add_location(&finding, second->where,
               SAY(inspection, "%s %s %s", say_racer(inspection, race, &race->ends[!primary]),
                   say_verb(second),
                   say_element(inspection, &race->region, (int64_t)race->offset,
                               indexed_bytes(inspection, second->where, second->bytes,
                                             second->index_scale))));
  add_region(inspection, &finding, &race->region);
  if (race->distance == BETWEEN_BLOCKS)
    add_note(&finding, "the threads are in different blocks, so no `__syncthreads()` can fix this");
  if (race->distance == BETWEEN_LANES)
    add_note(&finding, first->order == ORDER_VOLATILE
                           ? "the threads share a warp, but a warp need not run in step, and "
                             "`volatile` does not make it"
                           : "the threads share a warp, but a warp need not run in step");
  finding.help = help_for(inspection, race);
  channel_finding(&finding);
}

bool races_involve(const Inspection *inspection, SourceLoc where, const Region *region) {
  VEC_FOR_EACH (race, &inspection->seen.races) {
    for (int end = 0; end < 2; end++)
      if (race->region.address == region->address &&
          is_same_line(site_at(inspection, race->ends[end].site)->where, where))
        return true;
  }
  return false;
}

void races_report(Inspection *inspection) {
  Races *races = &inspection->seen.races;
  if (!races->count) return;
  qsort_r(races->items, races->count, sizeof(Race), by_merit, inspection);
  const size_t *groups = group_related(inspection, races->count, share_a_line);
  for (size_t group = 0; group < races->count; group++) {
    const Race *example = NULL;
    uint64_t count = 0;
    for (size_t i = group; i < races->count; i++) {
      const Race *race = &races->items[i];
      if (groups[i] != group || (is_in_library(end_site(inspection, race, true)->where) &&
                                 is_in_library(end_site(inspection, race, false)->where)))
        continue;
      if (!example) example = race;
      count += race->count;
    }
    if (example) report(inspection, example, count ? count : 1);
  }
}
