// Threads that do not meet as they should, to findings: warp-mask, barrier-divergence, deadlock.
#include <inttypes.h>

#include "gpu/observe/check/kernel/words.h"
#include "gpu/observe/check/wording.h"

typedef struct MaskSighting {
  Sighting seen;
  LaneMask mask;
} MaskSighting;

static void on_outside_mask(void *self, const Actor *actor, LaneMask mask) {
  Inspection *inspection = self;
  MaskSighting *found = NULL;
  VEC_FOR_EACH (known, &inspection->seen.masks) {
    if (known->seen.actor.site == actor->site) found = known;
  }
  if (!found) {
    VEC_PUSH(&inspection->seen.masks, (MaskSighting){0});
    found = &VEC_LAST(&inspection->seen.masks);
  }
  if (sighting_add(&found->seen, actor)) found->mask = mask;
}

bool waits_found_outsiders(const Inspection *inspection) {
  return inspection->seen.masks.count > 0;
}

static void add_waiters(WaitSighting *sighting, const Waiter *waiters, size_t count) {
  if (sighting->count++ && sighting->waiters.items[0].actor.block <= waiters[0].actor.block) return;
  sighting->waiters.count = 0;
  for (size_t i = 0; i < count; i++) VEC_PUSH(&sighting->waiters, waiters[i]);
}

static void on_divergent_barrier(void *self, const Waiter *waiters, size_t count) {
  Inspection *inspection = self;
  add_waiters(&inspection->seen.divergence, waiters, count);
}

static void on_deadlock(void *self, const Waiter *waiters, size_t count) {
  Inspection *inspection = self;
  add_waiters(&inspection->seen.deadlock, waiters, count);
}

static void report_outsiders(Inspection *inspection) {
  const MaskSighting *first = &inspection->seen.masks.items[0];
  uint64_t count = 0;
  VEC_FOR_EACH (sighting, &inspection->seen.masks) {
    count += sighting->seen.count;
    if (sighting->seen.actor.site < first->seen.actor.site) first = sighting;
  }
  const Actor *actor = &first->seen.actor;
  Finding finding = start_finding(inspection, FINDING_WARP_MASK, count);
  finding.message = "a thread calls a warp function with a mask that leaves the thread out";
  add_location(&finding, site_at(inspection, actor->site)->where,
               SAY(inspection, "%s is lane %u, but the mask is %s", say_thread(inspection, actor),
                   first_lane(actor->lanes), say_mask(inspection, first->mask)));
  if (first->mask == UINT32_MAX)
    add_note(&finding, "a wavefront has 64 lanes here, and 0xffffffff leaves out half of them");
  finding.help =
      SAY(inspection,
          "the mask has a bit for each lane that makes the call: pass `%s` if all do, or "
          "keep the other lanes away from the call with an `if`",
          inspection->launch->is_lockstep ? "~0ull" : "0xffffffff");
  channel_finding(&finding);
}

static const char *say_wait(Inspection *inspection, const Waiter *waiter, bool is_plural) {
  if (waiter->kind == WAIT_SPIN) return is_plural ? "spin in this loop" : "spins in this loop";
  const char *wait = is_plural ? "wait here" : "waits here";
  if (waiter->kind == WAIT_BARRIER) return wait;
  if (waiter->kind == WAIT_MATRIX) return SAY(inspection, "%s for the whole warp", wait);
  if (waiter->kind == WAIT_GRID) return SAY(inspection, "%s for the whole grid", wait);
  return SAY(inspection, "%s for the lanes of mask %s", wait, say_mask(inspection, waiter->mask));
}

static bool waits_alike(const Waiter *a, const Waiter *b) {
  return a->actor.site == b->actor.site && a->kind == b->kind &&
         (a->kind <= WAIT_BARRIER || a->kind == WAIT_SPIN || a->mask == b->mask);
}

// Of all who wait like `example`, names those in its block and counts the rest.
static void add_group(Inspection *inspection, Finding *finding, const WaitSighting *sighting,
                      const Waiter *example) {
  LaneMask threads[MAX_BLOCK_WARPS] = {0};
  uint64_t here = 0, elsewhere = 0;
  VEC_FOR_EACH (waiter, &sighting->waiters) {
    if (!waits_alike(waiter, example)) continue;
    bool is_here = waiter->actor.block == example->actor.block;
    if (is_here) threads[waiter->actor.warp] |= waiter->actor.lanes;
    *(is_here ? &here : &elsewhere) += count_lanes(waiter->actor.lanes);
  }
  Dim3 grid = inspection->launch->grid;
  const char *who = SAY(inspection, "thread%s %s", here > 1 ? "s" : "",
                        say_ranges(inspection, threads, MAX_BLOCK_WARPS));
  if (dim3_volume(grid) > 1)
    who = SAY(inspection, "%s of block %s", who,
              say_index(inspection, dim3_unflatten(grid, example->actor.block), grid));
  if (elsewhere) who = SAY(inspection, "%s, and %" PRIu64 " of other blocks,", who, elsewhere);
  add_location(finding, site_at(inspection, example->actor.site)->where,
               SAY(inspection, "%s %s", who, say_wait(inspection, example, here + elsewhere > 1)));
}

// Those who wait at a barrier come last: they are held up by the others.
static int by_blame(const void *left, const void *right, void *inspection) {
  const Waiter *a = left, *b = right;
  if (a->kind != b->kind) return a->kind > b->kind ? -1 : 1;
  int order = compare_places(site_at(inspection, a->actor.site)->where,
                             site_at(inspection, b->actor.site)->where);
  if (order) return order;
  if (a->actor.site != b->actor.site) return a->actor.site < b->actor.site ? -1 : 1;
  return actor_is_earlier(&a->actor, &b->actor) ? -1 : 1;
}

static Finding locate_groups(Inspection *inspection, WaitSighting *sighting, FindingKind kind) {
  Waiter *waiters = sighting->waiters.items;
  qsort_r(waiters, sighting->waiters.count, sizeof *waiters, by_blame, inspection);
  Finding finding = start_finding(inspection, kind, sighting->count);
  for (size_t i = 0; i < sighting->waiters.count && finding.location_count < FINDING_MAX_LOCATIONS;
       i++) {
    bool is_new = true;
    for (size_t k = i; is_new && k-- > 0;) is_new = !waits_alike(&waiters[k], &waiters[i]);
    if (is_new) add_group(inspection, &finding, sighting, &waiters[i]);
  }
  return finding;
}

static void report_divergence(Inspection *inspection) {
  Finding finding =
      locate_groups(inspection, &inspection->seen.divergence, FINDING_BARRIER_DIVERGENCE);
  finding.message = "the threads of a block reach different barriers";
  add_note(&finding, "a card may hang here, or let the two groups pass each other's barrier");
  finding.help = "every thread must reach the same `__syncthreads()`, the same number of times: "
                 "move it out of any `if` or loop whose condition differs between threads";
  channel_finding(&finding);
}

static void report_deadlock(Inspection *inspection) {
  Finding finding = locate_groups(inspection, &inspection->seen.deadlock, FINDING_DEADLOCK);
  const Launch *launch = inspection->launch;
  WaitKind kind = inspection->seen.deadlock.waiters.items[0].kind;
  finding.message = "threads wait for each other, so none can go on";
  if (kind == WAIT_SPIN) {
    finding.message = "threads spin on a value that no running thread will change";
    finding.help =
        "release a lock on every path, and set a flag before anything that waits for the "
        "spinning threads, such as a barrier";
    if (dim3_volume(launch->grid) > launch->resident_blocks)
      finding.help =
          SAY(inspection,
              "only %u of the %" PRIu64 " blocks fit on the device at once, and the rest "
              "start when those end: to wait for all blocks, end the kernel and launch another",
              launch->resident_blocks, dim3_volume(launch->grid));
    if (launch->polls_host_memory) {
      finding.message = "the kernel waits for the host, and the host waits for the kernel";
      finding.help =
          "set the flag before the call that waits; `cudaMemcpy` and `cudaFree` wait for "
          "the kernel too";
    } else {
      add_note(&finding, "work in the same stream, or in the default stream, starts only when this "
                         "kernel has ended, and so cannot end its wait");
    }
    add_host_location(&finding, launch->awaited_by, "the host waits here for the kernel to end");
  } else if (kind == WAIT_GRID && !launch->is_cooperative) {
    finding.kind = FINDING_API_ERROR;
    finding.message = "the kernel synchronizes its grid, but was not launched cooperatively";
    add_note(&finding, "a card ends such a kernel with cudaErrorLaunchFailure");
    finding.help = "launch it with `cudaLaunchCooperativeKernel` instead of `<<<...>>>`, which "
                   "does not promise that all blocks run at once";
  } else if (kind == WAIT_GRID) {
    finding.message = "some blocks wait for the whole grid, but the others have ended";
    finding.help = "every block must reach each sync of the grid: replace an early `return` with "
                   "an `if` around the work, and give all blocks the same number of rounds";
  } else if (kind == WAIT_MATRIX) {
    matrices_explain_partial_warp(&finding);
  } else if (kind == WAIT_BARRIER) {
    finding.help = "every thread of a group must reach its sync, and every thread of a numbered "
                   "barrier must give the same number and thread count";
  } else {
    if (kind == WAIT_COLLECTIVE) {
      finding.kind = FINDING_WARP_MASK;
      finding.message = "a warp function's mask names lanes that never make the call";
    }
    finding.help = "every lane in a mask must reach the call with that mask: move the call out of "
                   "the `if`, or compute the mask before it with `__ballot_sync`";
  }
  channel_finding(&finding);
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  if (inspection->seen.masks.count) report_outsiders(inspection);
  if (inspection->seen.divergence.count) report_divergence(inspection);
  if (inspection->seen.deadlock.count && !inspection->seen.masks.count) report_deadlock(inspection);
}

const Observer wait_check = {.outside_mask = on_outside_mask,
                             .divergent_barrier = on_divergent_barrier,
                             .deadlock = on_deadlock,
                             .end_launch = end_launch};
