// Spares a copy, a fill or a library's call whose bytes are in place already, which also keeps the
// launches that read them fit to be replayed. Each comes in before it runs.
#pragma once
#include "base/map.h"
#include "gpu/context/repeat/changes.h"
#include "gpu/observe/work.h"

typedef struct {
  Changes *changes; // set once, and the rest zeroed
  Map last_runs;    // by key, the ChangeTime after each
  void **current;   // the entry for the work in progress, or NULL
  VEC(uint8_t) key;
} RepeatedTransfers;

// After `begin_work`: sets `work->is_replayed` if the bytes need not be moved. `pattern` tells one
// fill from another.
void transfers_begin(RepeatedTransfers *transfers, Work *work, uint64_t pattern);
// The same for a library's call, which its function and the bytes of its arguments tell from
// others.
void transfers_begin_task(RepeatedTransfers *transfers, Work *work, uintptr_t function,
                          const void *arguments, size_t argument_bytes);
// At the end of all work that has ranges, whether it came to transfers_begin or not.
void transfers_end(RepeatedTransfers *transfers, const Work *work);
