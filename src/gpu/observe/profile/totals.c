#include "gpu/observe/profile/totals.h"

#include "base/pattern.h"
#include "channel/channel.h"

// The best example of the accesses at one column, in one direction and space.
typedef struct {
  uint32_t column;
  uint8_t access;
  bool is_tile; // the tensor cores choose which lane takes which bytes
  Dim3 block;
  Sample sample;
} Example;

typedef struct LineTotals {
  LineProfile profile; // but for its requests
  VEC(Example) examples;
} LineTotals;

static const char *keep(KernelTotals *totals, const char *text) {
  return text ? arena_string(&totals->arena, text, strlen(text)) : NULL;
}

static void add_milliseconds(Parts *sum_ms, const Parts *ns) {
  for (Bound bound = 0; bound < BOUND_COUNT; bound++) sum_ms->of[bound] += ns->of[bound] / 1e6;
}

static LineTotals *line_at(KernelTotals *totals, SourceLoc where) {
  if (!where.file || !where.line) where = totals->profile.where;
  uint64_t key = where.file ? hash_bytes(where.line, where.file, strlen(where.file)) : 0;
  uint64_t place[] = {key, where.line};
  void **slot = map_slot(&totals->lines_by_place, place, sizeof place);
  if (!*slot) {
    LineTotals *line = *slot = ARENA_NEW(&totals->arena, LineTotals, 1);
    line->profile.where = (SourceLoc){keep(totals, where.file), where.line, 0};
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

static void set_triple(uint32_t triple[3], Dim3 size) {
  triple[0] = size.x, triple[1] = size.y, triple[2] = size.z;
}

static OccupancyRecord launch_occupancy(const KernelWork *work, const Device *device) {
  OccupancyRecord record = occupancy_record(&work->occupancy);
  double resident = (double)record.blocks_per_sm * device->multiprocessors;
  record.registers = work->registers;
  record.waves = resident > 0 ? work->demand.of[BOUND_BLOCKS] / resident : 0;
  return record;
}

void totals_add(KernelTotals *totals, const Launch *launch, const Summary *summary,
                const Device *device) {
  const KernelInfo *kernel = kernel_info(launch->kernel);
  KernelProfile *profile = &totals->profile;
  if (!profile->launches++) {
    totals->name = keep(totals, kernel->name);
    profile->where = (SourceLoc){keep(totals, kernel->where.file), kernel->where.line, 0};
  }
  counters_add(&profile->counters, &summary->counters);
  add_milliseconds(&profile->bounds_ms, &summary->estimate.bounds_ns);
  add_milliseconds(&profile->causes_ms, &summary->estimate.causes_ns);
  if (summary->estimate.ns / 1e6 > profile->slowest_ms) {
    profile->slowest_ms = summary->estimate.ns / 1e6;
    set_triple(profile->grid, launch->grid);
    set_triple(profile->block, launch->block);
    profile->occupancy = launch_occupancy(&summary->work, device);
  }
  for (size_t i = 0; i < summary->usage.sites.count; i++) {
    const SiteSummary *site = &summary->usage.sites.items[i];
    if (!site->counters.warp_instructions && !site->sample) continue;
    LineTotals *line = line_at(totals, kernel->sites[i].where);
    counters_add(&line->profile.counters, &site->counters);
    add_milliseconds(&line->profile.causes_ms, &site->causes_ns);
    if (site->sample) offer_example(totals, line, &kernel->sites[i], site->sample, launch->grid);
  }
}

static SampledRequest request_of(const Example *example) {
  const Sample *sample = &example->sample;
  SampledRequest request = {.space = sample->is_shared ? REQUEST_SHARED : REQUEST_GLOBAL,
                            .access = example->access == ACCESS_LOAD    ? REQUEST_LOAD
                                      : example->access == ACCESS_STORE ? REQUEST_STORE
                                                                        : REQUEST_ATOMIC,
                            .column = example->column,
                            .name = sample->name,
                            .bytes = sample->bytes,
                            .warp = sample->actor.warp,
                            .lane_count = WARP_SIZE,
                            .active_lanes = sample->actor.lanes,
                            .cost = sample->cost,
                            .ideal = sample->ideal,
                            .is_tile = example->is_tile};
  set_triple(request.block, example->block);
  FOR_EACH_LANE (lane, sample->actor.lanes) request.offsets[lane] = sample->offsets[lane];
  return request;
}

void totals_send(KernelTotals *totals) {
  totals->sent_launches = totals->profile.launches;
  Arena arena = {0};
  Record record = {RECORD_KERNEL_PROFILE,
                   .kernel = {.name = totals->name, .totals = totals->profile}};
  VEC_FOR_EACH (each, &totals->lines) {
    LineProfile line = (*each)->profile;
    VEC_FOR_EACH (example, &(*each)->examples)
      LIST_PUSH(&arena, &line.requests, request_of(example));
    LIST_PUSH(&arena, &record.kernel.lines, line);
  }
  channel_send(&record);
  arena_free(&arena);
}

void totals_describe_launch(LaunchRecord *record, const Summary *summary, const Device *device) {
  record->is_profiled = true;
  record->counters = summary->counters;
  record->bound = summary->estimate.bound;
  record->occupancy = launch_occupancy(&summary->work, device);
}
