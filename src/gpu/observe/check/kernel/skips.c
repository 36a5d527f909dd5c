// Barriers that a part of the block went around, to one warning for the launch.
#include <inttypes.h>

#include "gpu/observe/check/kernel/failures.h"

// Where the others wait at another barrier, or for good, that is the error.
void report_skipped_barriers(Inspection *inspection) {
  if (inspection->seen.divergence.count || inspection->seen.deadlock.count) return;
  Finding finding = start_finding(inspection, FINDING_BARRIER_DIVERGENCE, 0);
  VEC_FOR_EACH (bad, &inspection->seen.failures) {
    if (bad->check->kind != CHECK_BARRIER) continue;
    finding.count += bad->seen.count;
    if (finding.location_count) {
      if (!has_line(&finding, bad->where))
        add_location(&finding, bad->where, "the same happens here");
      continue;
    }
    Dim3 grid = inspection->launch->grid;
    const char *block = say_index(inspection, dim3_unflatten(grid, bad->seen.actor.block), grid);
    add_location(&finding, bad->where,
                 SAY(inspection, "only %" PRId64 " of the %" PRId64 " threads%s come here", bad->a,
                     bad->b, dim3_volume(grid) > 1 ? SAY(inspection, " of block %s", block) : ""));
    add_location(&finding, bad->check->condition, "this condition depends on the thread");
  }
  if (!finding.count) return;
  finding.only_warns = true;
  finding.message = "part of a block skips a barrier";
  add_note(&finding,
           "CUDA leaves this undefined; a card goes on only because the other threads end "
           "without meeting another barrier");
  finding.help =
      "every thread must reach the same `__syncthreads()`, the same number of times: keep "
      "the work under the condition, and move the barrier out";
  channel_finding(&finding);
}
