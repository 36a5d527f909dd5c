// Adds up each kernel's records over the processes that ran it, and ranks its lines.
#include "tool/report/profile.h"

#include "base/map.h"

enum { LISTED_LINES = 500, LISTED_REQUESTS = 4 };

static void add_totals(KernelReport *kernel, const KernelProfile *more) {
  KernelProfile *sum = &kernel->profile;
  if (!kernel->is_profiled || more->slowest_ms > sum->slowest_ms) {
    sum->slowest_ms = more->slowest_ms;
    sum->where = more->where;
    memcpy(sum->grid, more->grid, sizeof sum->grid);
    memcpy(sum->block, more->block, sizeof sum->block);
    sum->occupancy = more->occupancy;
  }
  kernel->is_profiled = true;
  sum->launches += more->launches;
  counters_add(&sum->counters, &more->counters);
  parts_add(&sum->bounds_ms, &more->bounds_ms);
  parts_add(&sum->causes_ms, &more->causes_ms);
}

void profile_add(Arena *arena, KernelReport *kernel, const KernelRecord *record) {
  add_totals(kernel, &record->totals);
  VEC_FOR_EACH (line, &record->lines)
    LIST_PUSH(arena, &kernel->lines, (LineReport){.profile = *line});
}

// Several processes may have counted one line.
static void fold_lines(LineReports *lines) {
  Map firsts = {0};
  size_t kept = 0;
  VEC_FOR_EACH (line, lines) {
    const LineProfile *more = &line->profile;
    uint64_t key[] = {more->where.line, hash_bytes(0, more->where.file, strlen(more->where.file))};
    LineProfile **first = (LineProfile **)map_slot(&firsts, key, sizeof key);
    if (!*first) {
      lines->items[kept] = *line;
      *first = &lines->items[kept++].profile;
      continue;
    }
    counters_add(&(*first)->counters, &more->counters);
    parts_add(&(*first)->causes_ms, &more->causes_ms);
    if (!(*first)->requests.count) (*first)->requests = more->requests;
  }
  lines->count = kept;
  map_free(&firsts);
}

static double waste(const void *item) {
  const SampledRequest *request = item;
  return (double)request->cost - request->ideal;
}

double kernel_report_ms(const void *item) { return ((const KernelReport *)item)->estimated_ms; }
double line_report_ms(const void *item) { return ((const LineReport *)item)->estimated_ms; }

void profile_finish(Report *report, KernelReport *kernel) {
  fold_lines(&kernel->lines);
  double kernel_ms = parts_sum(&kernel->profile.causes_ms);
  VEC_FOR_EACH (line, &kernel->lines) {
    double ms = line->estimated_ms = parts_sum(&line->profile.causes_ms);
    line->share = kernel_ms > ms ? ms / kernel_ms : ms > 0;
    LIST_RANK(&line->profile.requests, waste, LISTED_REQUESTS);
  }
  LIST_RANK(&kernel->lines, line_report_ms, LISTED_LINES);
  profile_advise(report, kernel);
}
