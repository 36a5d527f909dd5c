#include "gpu/observe/profile/work_log.h"

#include "channel/channel.h"

static Transfers transfer_of(const Work *work, int64_t ns) {
  return (Transfers){.kind = work_transfer_kind(work),
                     .is_pageable = !work_is_pinned(work),
                     .bytes = work_bytes(work),
                     .count = 1,
                     .estimated_ms = (double)ns / 1e6};
}

void work_log_add(WorkLog *log, const Work *work, int64_t start, int64_t end) {
  WorkRecord entry = {.stream = work->is_in_default_stream ? 0 : work->stream,
                      .card = work->card,
                      .start_ms = (double)start / 1e6,
                      .end_ms = (double)end / 1e6};
  if (work->kind == WORK_KERNEL) {
    entry.kernel = kernel_info(work->launch->kernel)->name;
  } else if (work->kind == WORK_LIBRARY) {
    entry.kernel = work->call.name;
  } else {
    entry.transfer = transfer_of(work, end - start);
    transfers_add(&log->arena, &log->transfers, entry.transfer);
  }
  if (log->count++ < LISTED_WORK) channel_send(&(Record){RECORD_WORK, .work = entry});
}

void work_log_send(WorkLog *log, const Device *device) {
  channel_send(&(Record){RECORD_PROCESS_PROFILE, .process = {device, log->count, log->transfers}});
  log->sent_count = log->count;
}
