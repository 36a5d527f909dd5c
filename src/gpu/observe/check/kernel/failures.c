#include "gpu/observe/check/kernel/failures.h"

static void on_failed_check(void *self, const FailedCheck *failed) {
  Inspection *inspection = self;
  SourceLoc where = site_at(inspection, failed->actor.site)->where;
  const Check *check = failed->check;
  FailureSighting *found = NULL;
  VEC_FOR_EACH (known, &inspection->seen.failures) {
    if (known->check->kind == check->kind && compare_places(known->where, where) == 0 &&
        (check->kind != CHECK_INDEX || !strcmp(known->check->array_type, check->array_type)))
      found = known;
  }
  if (!found) {
    VEC_PUSH(&inspection->seen.failures, (FailureSighting){.where = where});
    found = &VEC_LAST(&inspection->seen.failures);
  }
  if (sighting_add(&found->seen, &failed->actor))
    *found = (FailureSighting){found->seen, where, check, failed->a, failed->b};
}

static int by_place(const void *left, const void *right) {
  const FailureSighting *a = left, *b = right;
  int order = compare_places(a->where, b->where);
  return order ? order : (int)a->check->kind - (int)b->check->kind;
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  if (!inspection->seen.failures.count) return;
  qsort(inspection->seen.failures.items, inspection->seen.failures.count, sizeof(FailureSighting),
        by_place);
  report_overflows(inspection);
  report_indices(inspection);
  report_skipped_barriers(inspection);
  report_far_angles(inspection);
  report_widths(inspection);
}

const Observer failure_check = {.failed_check = on_failed_check, .end_launch = end_launch};
