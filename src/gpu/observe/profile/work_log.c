#include "gpu/observe/profile/work_log.h"

#include "channel/channel.h"

static Transfers transfer_of(const Work *work, int64_t ns) {
  TransferKind kind = TRANSFER_FILL;
  if (work->kind == WORK_COPY && place_is_on_host(&work->from))
    kind = place_is_on_host(&work->to) ? TRANSFER_HOST_TO_HOST : TRANSFER_HOST_TO_DEVICE;
  else if (work->kind == WORK_COPY)
    kind = place_is_on_host(&work->to) ? TRANSFER_DEVICE_TO_HOST : TRANSFER_DEVICE_TO_DEVICE;
  return (Transfers){.kind = kind,
                     .is_pageable = !work_is_pinned(work),
                     .bytes = extent_bytes(work->extent),
                     .count = 1,
                     .estimated_ms = (double)ns / 1e6};
}

void work_log_add(WorkLog *log, const Work *work, int64_t start, int64_t end) {
  WorkRecord entry = {
      .stream = work->stream, .start_ms = (double)start / 1e6, .end_ms = (double)end / 1e6};
  if (work->kind == WORK_KERNEL) {
    entry.kernel = kernel_info(work->launch->kernel)->name;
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
