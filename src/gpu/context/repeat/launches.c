// Equal launches form a series. One that looks as if it finds what the last one found is recorded;
// once enough runs have agreed, those that provably find the same are replayed. Which they are
// never depends on real time.
#include "gpu/context/repeat/launches.h"

#include "gpu/engine/guess.h"
#include "gpu/memory/room.h"
#include "gpu/observe/steering.h"

enum {
  MOST_SERIES = 8192,
  SMALLEST_WORK = 4096, // in warp instructions: a shorter launch costs no more than a replay
  // About so many bytes are compared or copied in the time that a warp instruction takes.
  BYTES_PER_INSTRUCTION = 12,
  BYTES_PER_CHECKED_INSTRUCTION = 48,
  BYTES_PER_FOLLOWED_INSTRUCTION = 192, // the checks note each byte that the host can reach
  // Agreements that stand in for a proof that the schedule does not matter.
  AGREEMENTS_WITHOUT_PROOF = 3,
  LONGEST_REST = 1024,
  SMALL_RECORDINGS_BYTES = 4 << 20,
};

typedef struct LaunchSeries {
  uint64_t runs, rest; // `rest`: runs until it is looked at again
  unsigned letdowns;   // since the last replay
  bool is_hopeless;
  Temper temper;
  double worth_bytes; // moving so many costs as much as a run

  // Of the last run. Its regions may have been released since.
  VEC(struct RegionVisit) visits;
  ChangeTime ended;
  uint64_t fingerprint;

  uint32_t number; // of its take, or 0
  Take take;
} LaunchSeries;

typedef struct RegionVisit {
  uint64_t address, id;
  bool is_read, is_written, is_host_visible;
} RegionVisit;

static void take_free(Take *take) {
  recording_free(&take->memory);
  VEC_FREE(&take->findings);
  *take = (Take){0};
}

static void drop_take(RepeatedLaunches *launches, LaunchSeries *series) {
  launches->kept_bytes -= recording_bytes(&series->take.memory);
  take_free(&series->take);
  launches->recorded[series->number] = NULL;
  series->number = 0;
}

// A recording that comes to nothing has cost about a run, so each makes the next wait longer.
static void let_down(RepeatedLaunches *launches, LaunchSeries *series) {
  drop_take(launches, series);
  series->rest = ++series->letdowns < 5 ? UINT64_C(1) << 2 * series->letdowns : LONGEST_REST;
}

void launches_lose(RepeatedLaunches *launches, const Region *region) {
  for (uint32_t number = 1; number < MOST_RECORDINGS; number++) {
    LaunchSeries *series = launches->recorded[number];
    if (!series) continue;
    bool is_involved = false;
    VEC_FOR_EACH (imprint, &series->take.memory.imprints) is_involved |= imprint->region == region;
    if (is_involved) drop_take(launches, series);
  }
}

void launches_forget(RepeatedLaunches *launches) {
  VEC_FOR_EACH (series, &launches->all_series) {
    drop_take(launches, *series);
    VEC_FREE(&(*series)->visits);
    free(*series);
  }
  launches->all_series.count = 0;
  map_free(&launches->series);
  launches->series = (Map){0};
}

// Findings name the line that launched, so that is part of the key.
static LaunchSeries *series_of(RepeatedLaunches *launches, const Work *work) {
  const Launch *launch = work->launch;
  Dim3 grid = launch->grid, block = launch->block;
  const uint64_t head[] = {(uintptr_t)launch->kernel,
                           (uintptr_t)work->call.caller,
                           (uint64_t)grid.x << 32 | block.x,
                           (uint64_t)grid.y << 32 | block.y,
                           (uint64_t)grid.z << 32 | block.z,
                           (uint64_t)launch->is_cooperative << 32 | launch->dynamic_shared_bytes,
                           launch->stack_bytes};
  size_t parameter_bytes = kernel_info(launch->kernel)->parameter_bytes;
  uint8_t *key = VEC_RESERVE(&launches->key, sizeof head + parameter_bytes);
  memcpy(key, head, sizeof head);
  memcpy(key + sizeof head, launch->parameters, parameter_bytes);
  if (launches->all_series.count == MOST_SERIES) launches_forget(launches);
  void **slot = map_slot(&launches->series, key, sizeof head + parameter_bytes);
  if (!*slot) VEC_PUSH(&launches->all_series, *slot = alloc_zeroed(1, sizeof(LaunchSeries)));
  return *slot;
}

static void appraise(LaunchSeries *series, const Launch *launch) {
  double work = launch_guess_work(launch) * (double)dim3_volume(launch->grid);
  series->temper = kernel_temper(launch->kernel);
  series->is_hopeless = series->temper == TEMPER_UNSTEADY || work < SMALLEST_WORK;
  double rate = launch->checked ? BYTES_PER_CHECKED_INSTRUCTION : BYTES_PER_INSTRUCTION;
  VEC_FOR_EACH (visit, &series->visits)
    if (launch->checked && visit->is_host_visible) rate = BYTES_PER_FOLLOWED_INSTRUCTION;
  series->worth_bytes = work * rate;
}

// Lists the last run's regions. False if one is gone.
static bool plan_recording(RepeatedLaunches *launches, const LaunchSeries *series,
                           AddressSpace *memory) {
  VEC_FOR_EACH (visit, &series->visits) {
    Region *region = memory_find(memory, visit->address);
    if (!region || region->id != visit->id) return false;
    VEC_PUSH(&launches->take.memory.imprints,
             (Imprint){.region = region,
                       .is_read = visit->is_read,
                       .is_written = visit->is_written,
                       .before.range = changes_since(launches->changes, region, series->ended)});
  }
  return true;
}

// From a few places, each of which has many neighbours that it must stand for.
static uint64_t fingerprint(uint64_t seed, const Region *region) {
  enum { PLACES = 32, PLACE_BYTES = 32 };
  if (region->size <= (uint64_t)PLACES * PLACE_BYTES)
    return hash_bytes(seed, region->bytes, region->size);
  for (uint32_t i = 0; i < PLACES; i++) {
    double fraction = (double)(i * UINT32_C(0x9e3779b9)) / UINT32_MAX;
    uint64_t offset = (uint64_t)(fraction * (double)(region->size - PLACE_BYTES));
    seed = hash_bytes(seed, region->bytes + offset, PLACE_BYTES);
  }
  return seed;
}

// Only a guess, which keeps a loop over changing data from being recorded.
static bool looks_as_before(const Recording *planned, LaunchSeries *series) {
  bool is_untouched = true;
  VEC_FOR_EACH (imprint, &planned->imprints)
    if (imprint->is_read)
      is_untouched &= !imprint->is_written && range_is_empty(imprint->before.range);
  if (is_untouched) return true;
  uint64_t last = series->fingerprint;
  series->fingerprint = 0;
  VEC_FOR_EACH (imprint, &planned->imprints)
    if (imprint->is_read) series->fingerprint = fingerprint(series->fingerprint, imprint->region);
  if (series->fingerprint == last) return true;
  series->rest = series->runs / 8 < LONGEST_REST ? series->runs / 8 : LONGEST_REST;
  return false;
}

// A replay must cost less than a run, and the recording less than all the runs so far.
static bool is_worthwhile(const Recording *planned, const LaunchSeries *series) {
  uint64_t always_compared = 0;
  VEC_FOR_EACH (imprint, &planned->imprints)
    if (region_is_host_visible(imprint->region)) always_compared += imprint->region->size;
  return (double)always_compared <= series->worth_bytes &&
         (double)recording_peak_bytes(planned) <= (double)series->runs * series->worth_bytes;
}

// Recordings may take a third as much memory as the host has left.
static bool has_room(const RepeatedLaunches *launches, AddressSpace *memory) {
  uint64_t bytes = launches->kept_bytes + recording_peak_bytes(&launches->take.memory);
  return bytes < SMALL_RECORDINGS_BYTES || bytes < room_left(memory).bytes / 3;
}

static bool claim_number(RepeatedLaunches *launches, LaunchSeries *series) {
  for (uint32_t number = 1; !series->number && number < MOST_RECORDINGS; number++)
    if (!launches->recorded[number]) launches->recorded[series->number = number] = series;
  return series->number;
}

static void record(RepeatedLaunches *launches, LaunchSeries *series, Work *work) {
  AddressSpace *memory = work->launch->memory;
  Recording *recording = &launches->take.memory;
  if (launches->confirms) {
    VEC_FOR_EACH (old, &series->take.memory.imprints)
      VEC_PUSH(&recording->imprints, (Imprint){old->region, old->is_read, old->is_written,
                                               .before.range = old->before.range});
  } else if (!plan_recording(launches, series, memory) || !is_worthwhile(recording, series) ||
             !looks_as_before(recording, series)) {
    return;
  }
  if (!has_room(launches, memory) || !claim_number(launches, series) ||
      !recording_start(recording)) {
    let_down(launches, series);
    return;
  }
  work->recording = series->number;
  channel_record_findings(&launches->take.findings);
}

// With the checks on, a launch without a finding has no race, and one agreement is only a guard.
static bool is_trusted(const LaunchSeries *series, const Launch *launch) {
  bool has_proof =
      launch->checked && series->temper == TEMPER_STEADY && !series->take.findings.count;
  return series->take.agreements >= (has_proof ? 1U : AGREEMENTS_WITHOUT_PROOF);
}

static bool replay(RepeatedLaunches *launches, LaunchSeries *series, Work *work) {
  Work replayed = *work;
  replayed.recording = series->number;
  replayed.is_replayed = true;
  VEC_FOR_EACH (observer, launches->observers)
    if (observer->can_replay && !observer->can_replay(observer->self, &replayed)) return false;
  if (!channel_replay_findings(&series->take.findings)) return false;
  recording_replay(&series->take.memory, launches->changes);
  series->ended = launches->changes->now;
  series->letdowns = 0;
  *work = replayed;
  return true;
}

void launches_begin(RepeatedLaunches *launches, Work *work) {
  LaunchSeries *series = launches->current = series_of(launches, work);
  const Recording *known = &series->take.memory;
  if (series->runs == 1) appraise(series, work->launch);
  bool is_ready = series->number && is_trusted(series, work->launch);
  bool is_dear =
      is_ready && (double)recording_replay_bytes(known, launches->changes) > series->worth_bytes;
  launches->confirms = series->number && !is_dear && recording_fits(known, launches->changes);
  if (launches->confirms && is_ready && replay(launches, series, work)) return;
  if (series->number && !launches->confirms) let_down(launches, series);
  if (series->rest)
    series->rest--;
  else if (series->runs && !series->is_hopeless)
    record(launches, series, work);
  conduct_watch(&launches->conduct, work->launch);
}

static void note_conduct(RepeatedLaunches *launches, LaunchSeries *series) {
  const Conduct *conduct = &launches->conduct;
  if (conduct->overflows) changes_note_all(launches->changes);
  series->visits.count = 0;
  for (unsigned i = 0; i < conduct_region_count(conduct); i++) {
    const Region *region = conduct->regions[i];
    RegionVisit visit = {region->address, region->id, conduct->read >> i & 1,
                         conduct->written >> i & 1, region_is_host_visible(region)};
    changes_follow(launches->changes, region);
    if (visit.is_written) changes_note(launches->changes, region, (ByteRange){0, region->size});
    // Workers came to the regions in any order, and fingerprints must not depend on it.
    size_t place = VEC_PUSH(&series->visits, visit);
    for (RegionVisit *all = series->visits.items; place && all[place - 1].id > visit.id; place--) {
      all[place] = all[place - 1];
      all[place - 1] = visit;
    }
  }
  series->ended = launches->changes->now;
  series->runs++;
}

// Whether the launch kept to the regions that were recorded, in the ways that were expected.
static bool kept_to_plan(const LaunchSeries *series, const Recording *recording) {
  if (series->visits.count != recording->imprints.count) return false;
  for (size_t i = 0; i < series->visits.count; i++) {
    const RegionVisit *visit = &series->visits.items[i];
    const Imprint *imprint = &recording->imprints.items[i];
    if (visit->id != imprint->region->id || visit->is_read != imprint->is_read ||
        visit->is_written != imprint->is_written)
      return false;
  }
  return true;
}

// A race is left to show in the results, each time in its own way.
static bool findings_recur(const FindingTape *findings) {
  VEC_FOR_EACH (found, findings)
    if (found->kind != FINDING_OUT_OF_BOUNDS && found->kind != FINDING_TILE_ALIGNMENT &&
        found->kind != FINDING_WARP_MASK && found->kind != FINDING_BARRIER_DIVERGENCE)
      return false;
  return true;
}

static void keep_take(RepeatedLaunches *launches, LaunchSeries *series) {
  Take *take = &launches->take, *earlier = &series->take;
  if (launches->confirms) {
    series->is_hopeless = !recordings_agree(&take->memory, &earlier->memory) ||
                          !finding_tapes_agree(&take->findings, &earlier->findings);
    take->agreements = earlier->agreements + 1;
  } else {
    take->agreements = take->memory.found_values && recording_changes_nothing(&take->memory);
  }
  take->memory.time = launches->changes->now;
  launches->kept_bytes += recording_bytes(&take->memory) - recording_bytes(&earlier->memory);
  take_free(earlier);
  *earlier = *take;
  *take = (Take){0};
  if (series->is_hopeless) drop_take(launches, series);
}

void launches_end(RepeatedLaunches *launches, const Work *work) {
  LaunchSeries *series = launches->current;
  Take *take = &launches->take;
  note_conduct(launches, series);
  if (work->recording) {
    channel_record_findings(NULL);
    // The earlier take is gone if memory ran short during the launch.
    if (series->number && !work->failed && !launches->conduct.is_unsteady &&
        findings_recur(&take->findings) && kept_to_plan(series, &take->memory) &&
        recording_finish(&take->memory))
      keep_take(launches, series);
    else
      let_down(launches, series);
  }
  take_free(take);
}
