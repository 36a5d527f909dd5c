#include "gpu/observe/check/kernel/races.h"

#include <string.h>

#include "gpu/observe/check/kernel/groups.h"
#include "gpu/observe/check/kernel/words.h"
#include "gpu/observe/check/race/lockstep.h"

// The end that a finding leads with.
static int primary_end(const Inspection *inspection, const Race *race) {
  const Site *a = site_at(inspection, race->ends[0].site),
             *b = site_at(inspection, race->ends[1].site);
  return a->access != b->access ? b->access < a->access : compare_places(a->where, b->where) <= 0;
}

static const Site *end_site(const Inspection *inspection, const Race *race, bool primary) {
  return site_at(inspection, race->ends[primary_end(inspection, race) == primary].site);
}

static bool is_all_in_library(const Inspection *inspection, const Race *race) {
  return is_in_library(end_site(inspection, race, true)->where) &&
         is_in_library(end_site(inspection, race, false)->where);
}

static bool is_librarys_own(const Inspection *inspection, const Race *race) {
  return is_all_in_library(inspection, race) &&
         (race->region.kind == REGION_SHARED || !takes_each_element_alone(inspection->kernel));
}

static bool is_in_step(const Inspection *inspection, const Race *race) {
  int primary = primary_end(inspection, race);
  uint32_t first = race->ends[primary].site, second = race->ends[!primary].site;
  return inspection->launch->is_lockstep && race->distance == BETWEEN_LANES && first != second &&
         !may_lose_update(race_watch_facts(inspection->race_watch), inspection->kernel->sites,
                          first, second);
}

// Whether two stores race depends on their values, which a race can change, so a pair with a read
// makes the steadier example.
static int by_merit(const void *left, const void *right, void *inspection) {
  const Race *a = left, *b = right;
  if (is_in_step(inspection, a) != is_in_step(inspection, b))
    return is_in_step(inspection, a) ? 1 : -1;
  const Site *a_first = end_site(inspection, a, true), *b_first = end_site(inspection, b, true);
  bool a_reads = a_first->access == ACCESS_LOAD, b_reads = b_first->access == ACCESS_LOAD;
  if (a_reads != b_reads) return a_reads ? -1 : 1;
  if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
  for (int primary = 1; primary >= 0; primary--) {
    int order = compare_places(end_site(inspection, a, primary)->where,
                               end_site(inspection, b, primary)->where);
    if (order) return order;
  }
  if (a->address != b->address) return a->address < b->address ? -1 : 1;
  int end = a->ends[0].site == b->ends[0].site;
  return (a->ends[end].site > b->ends[end].site) - (a->ends[end].site < b->ends[end].site);
}

static const char *say_racer(Inspection *inspection, const Race *race, int end) {
  Moment moment = race->ends[end].moment;
  Actor actor = {moment.block, moment.warp, lane_bit(moment.lane), race->ends[end].site};
  const char *thread = say_thread(inspection, &actor);
  return race->distance == BETWEEN_WARPS ? SAY(inspection, "%s (warp %u)", thread, actor.warp)
                                         : thread;
}

static void warn_of_lockstep(Inspection *inspection, const Race *race) {
  Finding finding = start_finding(inspection, FINDING_NOT_PORTABLE, 1);
  finding.message =
      SAY(inspection, "lanes share %s with no barrier, counting on the warp to run in step",
          say_region(inspection, &race->region, end_site(inspection, race, true)->where));
  for (int end = 0; end < 2; end++) {
    const Site *site = site_at(inspection, race->ends[end].site);
    add_location(&finding, site->where,
                 SAY(inspection, "%s %s %s element", say_racer(inspection, race, end),
                     say_verb(site), end ? "the same" : "an"));
  }
  add_note(&finding, "it does on AMD's cards, and need not on NVIDIA's; and on any card the "
                     "compiler may reorder or drop accesses that are not `volatile`");
  finding.help =
      "call `__syncwarp()` between the two accesses, which costs nothing on AMD's cards; "
      "or hand the values on with `__shfl_down`";
  channel_finding(&finding);
}

// How often the two met depends on the schedule, so a launch counts once.
static void report(Inspection *inspection, const Race *race) {
  if (is_in_step(inspection, race)) return warn_of_lockstep(inspection, race);
  int primary = primary_end(inspection, race);
  const Site *first = end_site(inspection, race, true), *second = end_site(inspection, race, false);
  Finding finding = start_finding(inspection, FINDING_RACE, 1);
  finding.message = race_headline(inspection, race, (RacingSites){first, second});
  add_location(&finding, first->where,
               SAY(inspection, "%s %s the same element, maybe earlier and maybe later",
                   say_racer(inspection, race, primary), say_verb(first)));
  add_location(
      &finding, second->where,
      SAY(inspection, "%s %s %s", say_racer(inspection, race, !primary), say_verb(second),
          say_element(
              inspection, &race->region, (int64_t)(race->address - race->region.address),
              indexed_bytes(inspection, second->where, second->bytes, second->index_scale))));
  add_region(inspection, &finding, &race->region);
  bool is_volatile = first->order == ORDER_VOLATILE || second->order == ORDER_VOLATILE;
  if (race->distance == BETWEEN_BLOCKS)
    add_note(&finding, "the threads are in different blocks, so no `__syncthreads()` can fix this");
  if (race->distance == BETWEEN_LANES && !inspection->launch->is_lockstep)
    add_note(&finding, is_volatile ? "the threads share a warp, but a warp need not run in step, "
                                     "and `volatile` does not make it"
                                   : "the threads share a warp, but a warp need not run in step");
  else if (is_volatile)
    add_note(&finding, "`volatile` neither makes an update atomic nor makes a thread wait");
  if (race->region.kind == REGION_SHARED && race_watch_skipped_blocks(inspection->race_watch))
    add_note(&finding, "after this race in the first block, the other blocks' shared memory was "
                       "not checked for races");
  finding.help = is_all_in_library(inspection, race)
                     ? "the algorithm works on all elements at once: give it an output that does "
                       "not overlap its input, and a map that names each place once"
                     : race_help(inspection, race, (RacingSites){first, second});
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
  Groups groups = groups_begin(inspection, races->count);
  for (size_t i = 0; i < races->count; i++)
    for (int end = 0; end < 2 && !is_librarys_own(inspection, &races->items[i]); end++)
      groups_add_line(&groups, i, site_at(inspection, races->items[i].ends[end].site)->where);
  const size_t *leaders = groups_end(&groups, races->count);
  for (size_t i = 0; i < races->count; i++)
    if (leaders[i] == i && !is_librarys_own(inspection, &races->items[i]))
      report(inspection, &races->items[i]);
}
