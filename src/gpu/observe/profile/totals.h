// A kernel's launches come in, and its profile over all of them, by source line, goes to the
// channel.
#pragma once
#include "base/map.h"
#include "channel/record.h"
#include "gpu/observe/profile/summary.h"

// A zeroed one is empty. It copies what it needs.
typedef struct {
  Arena arena;
  const char *name;
  KernelProfile profile;
  uint64_t sent_launches;
  Map lines_by_place;
  VEC(struct LineTotals *) lines;
} KernelTotals;

void totals_add(KernelTotals *totals, const Launch *launch, const Summary *summary,
                const Device *device);
// Sends the totals so far. The command keeps the last that each process sent for a kernel.
void totals_send(KernelTotals *totals);

// Fills in what a profile adds to a launch's record.
void totals_describe_launch(LaunchRecord *record, const Summary *summary, const Device *device);
