// docs/reports.md describes the members.
#include "gpu/observe/profile/work_log.h"

#include <string.h>

#include "channel/channel.h"
#include "tool/report/profile.h"

// The copies or fills of one kind.
typedef struct Transfers {
  const char *name;
  bool involves_host, is_pinned;
  uint64_t count, bytes;
  int64_t ns;
} Transfers;

static Transfers *transfers_like(WorkLog *log, const Work *work) {
  bool is_copy = work->kind == WORK_COPY;
  Transfers fresh = {.name = is_copy ? work_direction(work) : "memset",
                     .involves_host =
                         is_copy && (place_is_on_host(&work->to) || place_is_on_host(&work->from)),
                     .is_pinned = work_is_pinned(work)};
  VEC_FOR_EACH (known, &log->transfers) {
    if (!strcmp(known->name, fresh.name) && known->is_pinned == fresh.is_pinned) return known;
  }
  VEC_PUSH(&log->transfers, fresh);
  return &VEC_LAST(&log->transfers);
}

static json_t *kind_json(const Transfers *kind, uint64_t bytes) {
  return json_pack("{ss sI so*}", "name", kind->name, "bytes", (json_int_t)bytes, "pinned",
                   kind->involves_host ? json_boolean(kind->is_pinned) : NULL);
}

void work_log_add(WorkLog *log, const Work *work, int64_t start, int64_t end) {
  Transfers *kind = work->kind == WORK_KERNEL ? NULL : transfers_like(log, work);
  if (kind) {
    kind->count++;
    kind->bytes += extent_bytes(work->extent);
    kind->ns += end - start;
  }
  if (log->count++ >= LISTED_WORK) return;
  const char *transfer = work->kind == WORK_COPY ? "copy" : "fill";
  json_t *entry = json_pack("{ss sI sf sf}", "kind", kind ? transfer : "kernel", "stream",
                            (json_int_t)work->stream, "start_ms", (double)start / 1e6, "end_ms",
                            (double)end / 1e6);
  if (kind)
    json_object_update_new(entry, kind_json(kind, extent_bytes(work->extent)));
  else
    json_object_set_new(entry, "name", json_text(kernel_info(work->launch->kernel)->name));
  channel_record(RECORD_TIMELINE, entry);
}

static json_t *peaks_json(const Device *device) {
  return json_pack(
      "{ss si sb sf sf sf}", "product", device->product, "multiprocessors",
      (int)device->multiprocessors, "checked_against_card", device->checked_against_card,
      "dram_gb_per_s", device_peak_bytes_per_second(device) / 1e9, "fp32_gflops",
      device_peak_flops(device, false) / 1e9, "fp64_gflops", device_peak_flops(device, true) / 1e9);
}

void work_log_send(WorkLog *log, const Device *device) {
  json_t *transfers = json_array();
  VEC_FOR_EACH (kind, &log->transfers) {
    json_t *entry = kind_json(kind, kind->bytes);
    json_object_set_new(entry, "count", json_integer((json_int_t)kind->count));
    json_object_set_new(entry, "estimated_ms", json_real((double)kind->ns / 1e6));
    json_array_append_new(transfers, entry);
  }
  channel_record(RECORD_PROCESS_PROFILE,
                 json_pack("{so sI so}", "peaks", peaks_json(device), "timeline_count",
                           (json_int_t)log->count, "transfers", transfers));
  log->sent_count = log->count;
}
