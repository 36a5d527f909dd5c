// docs/reports.md fixes the members' names.
#include "channel/coders.h"

// The arrays below hold no objects, so each is read and written by hand.

static json_t *array_at(const Codec *codec, const char *key) {
  if (!codec->arena) json_object_set_new(codec->object, key, json_array());
  return json_object_get(codec->object, key);
}

static void code_notes(Codec *codec, Finding *finding) {
  json_t *notes = array_at(codec, "notes");
  for (size_t i = 0; !codec->arena && i < finding->note_count; i++)
    json_array_append_new(notes, json_text(finding->notes[i]));
  for (size_t i = 0; codec->arena && i < json_array_size(notes) && i < FINDING_MAX_NOTES; i++) {
    const char *note = json_string_value(json_array_get(notes, i));
    if (note)
      finding->notes[finding->note_count++] = arena_string(codec->arena, note, strlen(note));
  }
}

static void code_host_calls(Codec *codec, void *value) {
  HostCalls *calls = value;
  codec_text(codec, "module", &calls->module);
  json_t *offsets = array_at(codec, "offsets");
  for (size_t i = 0; !codec->arena && i < calls->count; i++)
    json_array_append_new(offsets, json_integer((json_int_t)calls->offsets[i]));
  for (size_t i = 0; codec->arena && i < json_array_size(offsets) && i < COUNT_OF(calls->offsets);
       i++)
    calls->offsets[calls->count++] = (uint64_t)json_integer_value(json_array_get(offsets, i));
}

static void code_limiters(Codec *codec, bool *limited_by) {
  json_t *names = array_at(codec, "limiters");
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    json_t *name = json_string(occupancy_limit_name(limit));
    if (!codec->arena && limited_by[limit]) json_array_append(names, name);
    for (size_t i = 0; codec->arena && i < json_array_size(names); i++)
      limited_by[limit] |= json_equal(json_array_get(names, i), name);
    json_decref(name);
  }
}

// An idle lane has a null.
static void code_lane_offsets(Codec *codec, SampledRequest *request) {
  json_t *offsets = array_at(codec, "offsets");
  for (unsigned lane = 0; !codec->arena && lane < request->lane_count; lane++)
    json_array_append_new(offsets, request->active_lanes >> lane & 1
                                       ? json_integer((json_int_t)request->offsets[lane])
                                       : json_null());
  for (unsigned lane = 0;
       codec->arena && lane < json_array_size(offsets) && lane < REQUEST_MOST_LANES; lane++) {
    const json_t *offset = json_array_get(offsets, lane);
    request->active_lanes |= (uint64_t)json_is_integer(offset) << lane;
    request->offsets[request->lane_count++] = (uint64_t)json_integer_value(offset);
  }
}

// Findings.

static void code_file_and_line(Codec *codec, SourceLoc *where) {
  codec_text(codec, "file", &where->file);
  codec_u32(codec, "line", &where->line);
}

static void code_location(Codec *codec, void *value) {
  Location *location = value;
  if (codec_has(codec, "file", &(bool){location->source.file})) {
    code_file_and_line(codec, &location->source);
    codec_u32(codec, "column", &location->source.column);
  } else if (codec_has(codec, "host", &(bool){location->host_calls})) {
    if (codec->arena) location->host_calls = ARENA_NEW(codec->arena, HostCalls, 1);
    codec_object(codec, "host", code_host_calls, (void *)location->host_calls);
  }
  codec_prose(codec, "label", &location->label);
}

static void code_locations(Codec *codec, Finding *finding) {
  size_t count = finding->location_count;
  const Location *coded =
      codec_items(codec, "locations", code_location, finding->locations, &count, sizeof(Location));
  for (size_t i = 0; codec->arena && i < count && i < FINDING_MAX_LOCATIONS; i++)
    finding->locations[finding->location_count++] = coded[i];
}

void code_finding(Codec *codec, void *value) {
  Finding *finding = value;
  const char *kind = finding_kinds[finding->kind].name;
  Severity severity = finding_severity(finding);
  codec_text(codec, "kind", &kind);
  CODEC_NAME(codec, "severity", &severity, severity_names);
  if (codec->arena) {
    codec->is_damaged |= !finding_kind_find(kind, &finding->kind);
    finding->only_warns = severity == SEVERITY_WARNING;
  }
  codec_text(codec, "message", &finding->message);
  codec_prose(codec, "help", &finding->help);
  codec_text_or_null(codec, "kernel", &finding->kernel);
  codec_u64(codec, "count", &finding->count);
  code_locations(codec, finding);
  code_notes(codec, finding);
  if (codec->in_journal) codec_flag(codec, "is_machines_fault", &finding->is_machines_fault);
}

// Profiles.

static void code_counters(Codec *codec, void *value) {
  Counters *counters = value;
#define MEMBER(name) codec_u64(codec, #name, &counters->name);
  COUNTERS(MEMBER)
#undef MEMBER
}

static void code_sparse_counters(Codec *codec, void *value) {
  Counters *counters = value;
#define MEMBER(name)                                                                               \
  if (codec->arena || counters->name) codec_u64(codec, #name, &counters->name);
  COUNTERS(MEMBER)
#undef MEMBER
}

static void code_parts(Codec *codec, void *value) {
  Parts *parts = value;
  for (Bound bound = 0; bound < BOUND_COUNT; bound++)
    codec_real(codec, bound_names[bound], &parts->of[bound]);
}

static void code_sparse_parts(Codec *codec, void *value) {
  Parts *parts = value;
  for (Bound bound = 0; bound < BOUND_COUNT; bound++)
    if (codec->arena || parts->of[bound] > 0)
      codec_real(codec, bound_names[bound], &parts->of[bound]);
}

void code_occupancy(Codec *codec, void *value) {
  OccupancyRecord *occupancy = value;
  codec_u32(codec, "blocks_per_sm", &occupancy->blocks_per_sm);
  codec_u32(codec, "warps_per_sm", &occupancy->warps_per_sm);
  codec_real(codec, "occupancy", &occupancy->fraction);
  code_limiters(codec, occupancy->limited_by);
  if (!codec_has(codec, "registers", &(bool){occupancy->registers})) return;
  codec_u32(codec, "registers", &occupancy->registers);
  codec_real(codec, "waves", &occupancy->waves);
}

static void code_card(Codec *codec, uint32_t *card) {
  if (codec_has(codec, "card", &(bool){*card != 0})) codec_u32(codec, "card", card);
}

void code_launch(Codec *codec, void *value) {
  LaunchRecord *launch = value;
  codec_text(codec, "kernel", &launch->kernel);
  codec_triple(codec, "grid", launch->grid);
  codec_triple(codec, "block", launch->block);
  codec_u64(codec, "shared_bytes", &launch->shared_bytes);
  codec_u64(codec, "stream", &launch->stream);
  code_card(codec, &launch->card);
  codec_real(codec, "estimated_ms", &launch->estimated_ms);
  if (codec_has(codec, "replayed", &launch->is_replayed))
    codec_flag(codec, "replayed", &launch->is_replayed);
  if (!codec_has(codec, "counters", &launch->is_profiled)) return;
  codec_object(codec, "counters", code_counters, &launch->counters);
  CODEC_NAME(codec, "bound", &launch->bound, bound_names);
  codec_object(codec, "occupancy", code_occupancy, &launch->occupancy);
}

static void code_request(Codec *codec, void *value) {
  static const char *const spaces[] = {[REQUEST_GLOBAL] = "global", [REQUEST_SHARED] = "shared"};
  SampledRequest *request = value;
  CODEC_NAME(codec, "space", &request->space, spaces);
  CODEC_NAME(codec, "access", &request->access, request_access_names);
  codec_u32(codec, "column", &request->column);
  codec_text(codec, "name", &request->name);
  codec_u32(codec, "bytes", &request->bytes);
  codec_triple(codec, "block", request->block);
  codec_u32(codec, "warp", &request->warp);
  code_lane_offsets(codec, request);
  codec_u32(codec, "cost", &request->cost);
  codec_u32(codec, "ideal", &request->ideal);
  codec_flag(codec, "tile", &request->is_tile);
}

void code_line_profile(Codec *codec, void *value) {
  LineProfile *line = value;
  code_file_and_line(codec, &line->where);
  codec_object(codec, "counters", code_sparse_counters, &line->counters);
  codec_object(codec, "causes_ms", code_sparse_parts, &line->causes_ms);
  CODEC_LIST(codec, "requests", code_request, &line->requests);
}

void code_kernel_profile(Codec *codec, void *value) {
  KernelProfile *kernel = value;
  code_file_and_line(codec, &kernel->where);
  codec_triple(codec, "grid", kernel->grid);
  codec_triple(codec, "block", kernel->block);
  codec_object(codec, "occupancy", code_occupancy, &kernel->occupancy);
  codec_u64(codec, "profiled_launches", &kernel->launches);
  codec_object(codec, "counters", code_counters, &kernel->counters);
  codec_object(codec, "bounds_ms", code_parts, &kernel->bounds_ms);
  codec_object(codec, "causes_ms", code_sparse_parts, &kernel->causes_ms);
  if (codec->in_journal) codec_real(codec, "slowest_ms", &kernel->slowest_ms);
}

static void code_transfer_kind(Codec *codec, Transfers *transfers) {
  CODEC_NAME(codec, "name", &transfers->kind, transfer_names);
  codec_u64(codec, "bytes", &transfers->bytes);
  if (transfers->kind == TRANSFER_DEVICE_TO_DEVICE || transfers->kind == TRANSFER_FILL) return;
  bool is_pinned = !transfers->is_pageable;
  codec_flag(codec, "pinned", &is_pinned);
  if (codec->arena) transfers->is_pageable = !is_pinned;
}

void code_transfers(Codec *codec, void *value) {
  Transfers *transfers = value;
  code_transfer_kind(codec, transfers);
  codec_u64(codec, "count", &transfers->count);
  codec_real(codec, "estimated_ms", &transfers->estimated_ms);
}

void code_work(Codec *codec, void *value) {
  enum { KERNEL, COPY, FILL };
  static const char *const kinds[] = {[KERNEL] = "kernel", [COPY] = "copy", [FILL] = "fill"};
  WorkRecord *work = value;
  unsigned kind = work->kernel ? KERNEL : work->transfer.kind == TRANSFER_FILL ? FILL : COPY;
  CODEC_NAME(codec, "kind", &kind, kinds);
  codec_u64(codec, "stream", &work->stream);
  code_card(codec, &work->card);
  codec_real(codec, "start_ms", &work->start_ms);
  codec_real(codec, "end_ms", &work->end_ms);
  if (kind == KERNEL)
    codec_text(codec, "name", &work->kernel);
  else
    code_transfer_kind(codec, &work->transfer);
  if (!codec->in_journal) codec_u32(codec, "process", &work->process);
}

// A journal's records.

static void code_device(Codec *codec, const Device **device) {
  const char *name = *device ? (*device)->name : NULL;
  codec_text(codec, "device", &name);
  if (codec->arena) *device = name ? device_find(name) : NULL;
  codec->is_damaged |= !*device;
}

static void code_traced_end(Codec *codec, void *value) {
  TracedEnd *end = value;
  codec_u64(codec, "address", &end->address);
  codec_u64(codec, "pitch", &end->pitch);
}

static void code_traced_call(Codec *codec, TracedCall *call) {
  static const char *const kinds[] = {
      [TRACED_CALL] = "call", [TRACED_COPY] = "copy", [TRACED_LAUNCH] = "launch"};
  codec_text(codec, "mark", &call->mark);
  CODEC_NAME(codec, "kind", &call->kind, kinds);
  codec_text(codec, "name", &call->name);
  codec_u64(codec, "stream", &call->stream);
  codec_u64(codec, "bytes", &call->bytes);
  codec_u32(codec, "event", &call->event);
  if (call->kind == TRACED_COPY) {
    CODEC_NAME(codec, "direction", &call->direction, transfer_names);
    codec_flag(codec, "pinned", &call->is_pinned);
    codec_object(codec, "from", code_traced_end, &call->from);
    codec_object(codec, "to", code_traced_end, &call->to);
  } else if (call->kind == TRACED_LAUNCH) {
    codec_triple(codec, "grid", call->grid);
    codec_triple(codec, "block", call->block);
    codec_object(codec, "counters", code_sparse_counters, &call->counters);
  }
}

static void code_fields(Codec *codec, void *value) {
  Record *record = value;
  switch (record->type) {
  case RECORD_FINDING: code_finding(codec, &record->finding); break;
  case RECORD_OMITTED: CODEC_NAME(codec, "severity", &record->omitted, severity_names); break;
  case RECORD_LIBRARY_CALLS:
  case RECORD_KERNEL_LAUNCHES: codec_text(codec, "kernel", &record->launched_kernel); break;
  case RECORD_KERNEL_PROFILE:
    codec_text(codec, "kernel", &record->kernel.name);
    code_kernel_profile(codec, &record->kernel.totals);
    CODEC_LIST(codec, "lines", code_line_profile, &record->kernel.lines);
    break;
  case RECORD_PROCESS_PROFILE:
    code_device(codec, &record->process.device);
    codec_u64(codec, "timeline_count", &record->process.work_count);
    CODEC_LIST(codec, "transfers", code_transfers, &record->process.transfers);
    break;
  case RECORD_LAUNCH: code_launch(codec, &record->launch); break;
  case RECORD_WORK: code_work(codec, &record->work); break;
  case RECORD_DEVICE:
  case RECORD_ESTIMATES_SHOWN: code_device(codec, &record->device); break;
  case RECORD_BUILD_REFUSAL:
    codec_text(codec, "message", &record->refusal.message);
    codec_flag(codec, "is_shown", &record->refusal.is_shown);
    break;
  case RECORD_TRACED_CALL: code_traced_call(codec, &record->call); break;
  case RECORD_SPREAD:
    codec_text_or_null(codec, "reason", &record->spread.reason);
    codec_prose(codec, "help", &record->spread.help);
    codec_flag(codec, "has_stores", &record->spread.has_stores);
    break;
  }
}

// The journal itself writes the two numbers, so that it can change them in place.
void code_record(Codec *codec, void *value) {
  static const char *const types[] = {[RECORD_FINDING] = "findings",
                                      [RECORD_OMITTED] = "omitted",
                                      [RECORD_LIBRARY_CALLS] = "libraries",
                                      [RECORD_KERNEL_LAUNCHES] = "kernels",
                                      [RECORD_KERNEL_PROFILE] = "kernel-profile",
                                      [RECORD_PROCESS_PROFILE] = "process-profile",
                                      [RECORD_LAUNCH] = "launches",
                                      [RECORD_WORK] = "timeline",
                                      [RECORD_ESTIMATES_SHOWN] = "estimates-shown",
                                      [RECORD_DEVICE] = "device",
                                      [RECORD_BUILD_REFUSAL] = "build-refusal",
                                      [RECORD_TRACED_CALL] = "trace",
                                      [RECORD_SPREAD] = "spread"};
  Record *record = value;
  codec->in_journal = true;
  if (codec->arena) {
    codec_u64(codec, "count", &record->count);
    codec_u64(codec, "picoseconds", &record->picoseconds);
    codec->is_damaged |= record->count > INT64_MAX || record->picoseconds > INT64_MAX;
  }
  CODEC_NAME(codec, "type", &record->type, types);
  codec_object(codec, "fields", code_fields, record);
}
