// Spares a copy or fill whose bytes are in place already, which also keeps the launches that read
// them fit to be replayed. Each comes in before it runs.
#pragma once
#include "base/map.h"
#include "gpu/context/repeat/changes.h"
#include "gpu/observe/work.h"

typedef struct {
  Changes *changes; // set once, and the rest zeroed
  Map last_runs;    // by key, the ChangeTime after each
  void **current;   // the entry for the work in progress, or NULL
} RepeatedTransfers;

// After `begin_work`: sets `work->is_replayed` if the bytes need not be moved. `pattern` tells one
// fill from another.
void transfers_begin(RepeatedTransfers *transfers, Work *work, uint64_t pattern);
// At the end of all work that has ranges, whether it came to transfers_begin or not.
void transfers_end(RepeatedTransfers *transfers, const Work *work);
