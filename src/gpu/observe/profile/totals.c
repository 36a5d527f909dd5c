// docs/reports.md describes what the command makes of these records.
#include "gpu/observe/profile/totals.h"

#include "base/pattern.h"
#include "channel/channel.h"
#include "tool/report/occupancy.h"
#include "tool/report/profile.h"

// The best example of the accesses at one column, in one direction and space.
typedef struct {
  uint32_t column;
  uint8_t access;
  bool is_tile; // the tensor cores choose which lane takes which bytes
  Dim3 block;
  Sample sample;
} Example;

typedef struct LineTotals {
  const char *file;
  uint32_t line;
  Counters counters;
  Parts causes_ns;
  VEC(Example) examples;
} LineTotals;

static const char *keep(KernelTotals *totals, const char *text) {
  return text ? arena_string(&totals->arena, text, strlen(text)) : NULL;
}

static void add_parts(Parts *sum, const Parts *more) {
  for (Bound bound = 0; bound < BOUND_COUNT; bound++) sum->of[bound] += more->of[bound];
}

static LineTotals *line_at(KernelTotals *totals, SourceLoc where) {
  if (!where.file || !where.line) where = totals->where;
  uint64_t key = where.file ? hash_bytes(where.line, where.file, strlen(where.file)) : 0;
  uint64_t place[] = {key, where.line};
  void **slot = map_slot(&totals->lines_by_place, place, sizeof place);
  if (!*slot) {
    LineTotals *line = *slot = ARENA_NEW(&totals->arena, LineTotals, 1);
    line->file = keep(totals, where.file);
    line->line = where.line;
    VEC_PUSH(&totals->lines, line);
  }
  return *slot;
}

static Example *example_for(LineTotals *line, const Site *site, bool is_shared) {
  VEC_FOR_EACH (known, &line->examples) {
    if (known->column == site->where.column && known->access == site->access &&
        known->sample.is_shared == is_shared)
      return known;
  }
  bool is_tile = pattern_matches("wmma.* ldmatrix.* stmatrix.*", site->spelling);
  VEC_PUSH(&line->examples,
           (Example){.column = site->where.column, .access = site->access, .is_tile = is_tile});
  return &VEC_LAST(&line->examples);
}

static void offer_example(KernelTotals *totals, LineTotals *line, const Site *site,
                          const Sample *sample, Dim3 grid) {
  Example *example = example_for(line, site, sample->is_shared);
  if (!sample_is_better(sample, &example->sample)) return;
  example->block = dim3_unflatten(grid, sample->actor.block);
  example->sample = *sample;
  example->sample.name = keep(totals, sample->name);
}

static json_t *dim3_json(Dim3 size) { return json_triple(size.x, size.y, size.z); }

static json_t *launch_occupancy_json(const KernelWork *work, const Device *device) {
  json_t *object = occupancy_json(&work->occupancy);
  double resident = (double)work->occupancy.blocks_per_sm * device->multiprocessors;
  json_object_set_new(object, "registers", json_integer(ASSUMED_REGISTERS));
  json_object_set_new(object, "waves",
                      json_real(resident > 0 ? work->demand.of[BOUND_BLOCKS] / resident : 0));
  return object;
}

void totals_add(KernelTotals *totals, const Launch *launch, const Summary *summary,
                const Device *device) {
  const KernelInfo *kernel = kernel_info(launch->kernel);
  if (!totals->launches++) {
    totals->name = keep(totals, kernel->name);
    totals->where = (SourceLoc){keep(totals, kernel->where.file), kernel->where.line, 0};
  }
  counters_add(&totals->counters, &summary->counters);
  add_parts(&totals->bounds_ns, &summary->estimate.bounds_ns);
  add_parts(&totals->causes_ns, &summary->estimate.causes_ns);
  if (summary->estimate.ns > totals->slowest_ns) {
    totals->slowest_ns = summary->estimate.ns;
    json_decref(totals->slowest);
    totals->slowest =
        json_pack("{so so so}", "grid", dim3_json(launch->grid), "block", dim3_json(launch->block),
                  "occupancy", launch_occupancy_json(&summary->work, device));
  }
  for (size_t i = 0; i < summary->sites.count; i++) {
    const SiteSummary *site = &summary->sites.items[i];
    if (!site->counters.warp_instructions && !site->sample) continue;
    LineTotals *line = line_at(totals, kernel->sites[i].where);
    counters_add(&line->counters, &site->counters);
    add_parts(&line->causes_ns, &site->causes_ns);
    if (site->sample) offer_example(totals, line, &kernel->sites[i], site->sample, launch->grid);
  }
}

static json_t *counters_json(const Counters *counters, bool with_zeros) {
  json_t *object = json_object();
#define MEMBER(name)                                                                               \
  if (with_zeros || counters->name)                                                                \
    json_object_set_new(object, #name, json_integer((json_int_t)counters->name));
  COUNTERS(MEMBER)
#undef MEMBER
  return object;
}

static json_t *milliseconds_json(const Parts *ns, bool with_zeros) {
  json_t *object = json_object();
  for (Bound bound = 0; bound < BOUND_COUNT; bound++)
    if (with_zeros || ns->of[bound] > 0)
      json_object_set_new(object, bound_name(bound), json_real(ns->of[bound] / 1e6));
  return object;
}

static json_t *example_json(const Example *example) {
  static const char *const accesses[] = {
      [ACCESS_LOAD] = "load", [ACCESS_STORE] = "store", [ACCESS_ATOMIC] = "atomic"};
  const Sample *sample = &example->sample;
  json_t *offsets = json_array();
  FOR_ALL_LANES (lane) {
    json_array_append_new(offsets, has_lane(sample->actor.lanes, lane)
                                       ? json_integer((json_int_t)sample->offsets[lane])
                                       : json_null());
  }
  return json_pack(
      "{ss ss si so si so si so si si sb}", "space", sample->is_shared ? "shared" : "global",
      "access", accesses[example->access], "column", (int)example->column, "name",
      json_text(sample->name ? sample->name : ""), "bytes", (int)sample->bytes, "block",
      dim3_json(example->block), "warp", (int)sample->actor.warp, "offsets", offsets, "cost",
      (int)sample->cost, "ideal", (int)sample->ideal, "tile", example->is_tile);
}

static json_t *line_json(const LineTotals *line) {
  json_t *requests = json_array();
  VEC_FOR_EACH (example, &line->examples) json_array_append_new(requests, example_json(example));
  return json_pack("{so sI so so so}", "file", json_text(line->file ? line->file : ""), "line",
                   (json_int_t)line->line, "counters", counters_json(&line->counters, false),
                   "causes_ms", milliseconds_json(&line->causes_ns, false), "requests", requests);
}

void totals_send(KernelTotals *totals) {
  totals->sent_launches = totals->launches;
  json_t *lines = json_array();
  VEC_FOR_EACH (line, &totals->lines) json_array_append_new(lines, line_json(*line));
  channel_record(RECORD_KERNEL_PROFILE,
                 json_pack("{so sI so sI so so so sf sO so}", "kernel", json_text(totals->name),
                           "launches", (json_int_t)totals->launches, "file",
                           json_text(totals->where.file ? totals->where.file : ""), "line",
                           (json_int_t)totals->where.line, "counters",
                           counters_json(&totals->counters, true), "bounds_ms",
                           milliseconds_json(&totals->bounds_ns, true), "causes_ms",
                           milliseconds_json(&totals->causes_ns, false), "slowest_ms",
                           totals->slowest_ns / 1e6, "slowest", totals->slowest, "lines", lines));
}

json_t *totals_launch_fields(const Summary *summary, const Device *device) {
  return json_pack("{so ss so}", "counters", counters_json(&summary->counters, true), "bound",
                   bound_name(summary->estimate.bound), "occupancy",
                   launch_occupancy_json(&summary->work, device));
}
