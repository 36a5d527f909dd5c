// A kernel's profile over all its launches, by source line, and the JSON that carries it to the
// command.
#pragma once
#include "base/map.h"
#include "channel/json.h"
#include "gpu/observe/profile/summary.h"

// A zeroed one is empty. It copies what it needs.
typedef struct {
  Arena arena;
  const char *name;
  SourceLoc where;
  uint64_t launches, sent_launches;
  Counters counters;
  Parts bounds_ns, causes_ns;
  double slowest_ns;
  json_t *slowest; // the shape and occupancy of that launch
  Map lines_by_place;
  VEC(struct LineTotals *) lines;
} KernelTotals;

void totals_add(KernelTotals *totals, const Launch *launch, const Summary *summary,
                const Device *device);
// Sends the totals so far. The command keeps the last that each process sent for a kernel.
void totals_send(KernelTotals *totals);

// What a profile adds to a launch's record.
json_t *totals_launch_fields(const Summary *summary, const Device *device);
