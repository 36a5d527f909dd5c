// Scheduled work comes in, and goes to the report as its timeline and its totals of transfers.
#pragma once
#include "channel/record.h"
#include "gpu/observe/work.h"

// A zeroed one is empty.
typedef struct {
  uint64_t count, sent_count;
  Arena arena;
  TransferList transfers;
} WorkLog;

// Times are nanoseconds from the first piece of work.
void work_log_add(WorkLog *log, const Work *work, int64_t start, int64_t end);
// Sends the totals so far.
void work_log_send(WorkLog *log, const Device *device);
