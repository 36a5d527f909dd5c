// An address comes in, and out go its region, the aim that lets the code go there by itself, and
// what must be done at each access that it may not make by itself.
#include "gpu/engine/compile/run/runner.h"
#include "gpu/engine/roots.h"

enum { LEAST_LOG_BUDGET = 1 << 20, LARGEST_LOG_BYTES = 64 << 20, CHANGES_BEFORE_HAUNTS = 64 };
// In bytes that could be copied in the time.
enum { COST_OF_ASKING = 256 };
// Places have 30 bits, and an index of 32 bits must not wrap within an aim.
#define MOST_UNITS (UINT64_C(1) << 30)

static Region *find_region(Runner *runner, uint64_t address) {
  Grid *grid = runner->pass->grid;
  if (in_window(address, PARAMETER_WINDOW)) return &grid->parameters;
  if (!in_window(address, SHARED_WINDOW)) {
    Region *region = memory_find(grid->launch->memory, address);
    return region && !launch_is_barred_from(grid->launch, region) ? region : NULL;
  }
  uint64_t variable = (address - SHARED_WINDOW) / SHARED_SPACING - 1;
  return variable < grid->launch->kernel->graph.shared.count ? &runner->shared[variable] : NULL;
}

static unsigned screens_of(const Runner *runner, const Errand *errand, const Region *region) {
  const Launch *launch = runner->pass->grid->launch;
  unsigned screens = 0;
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    for (uint32_t k = 0; runner->screens[i] && k < errand->step_count; k++)
      screens |= (unsigned)observer->wants_access(observer->self, errand->steps[k]->number, region)
                 << i;
  }
  return screens;
}

static Snapshot *find_snapshot(CompiledPass *pass, Region *region) {
  SideTable *all = &pass->version->kernel->store->snapshots;
  pthread_mutex_lock(&pass->grid->lock);
  Snapshot *snapshot = side_table_get(all, region);
  if (snapshot && snapshot->size != region->size) { // a piece of the heap that is used again
    side_table_remove(all, region);
    snapshot = NULL;
  }
  if (!snapshot && (snapshot = snapshot_create(pass->grid->launch->memory, region)))
    side_table_offer(all, region, snapshot);
  if (snapshot && snapshot->listed_pass != pass->number) {
    snapshot->listed_pass = pass->number;
    VEC_PUSH(&pass->snapshots, snapshot);
  }
  pthread_mutex_unlock(&pass->grid->lock);
  return snapshot;
}

// What a launch only writes needs no log, since the block will write all of it again.
static bool prepare_to_write(Runner *runner, Reach *reach, const Step *step) {
  CompiledPass *pass = runner->pass;
  Region *region = reach->region;
  uint64_t roots = launch_roots_into(pass->grid->launch, region);
  reach->is_deferred = step->op == OP_ATOMIC && !(roots & pass->version->observed_roots);
  bool is_read = roots & pass->version->read_roots;
  reach->is_logged = step->op == OP_STORE && is_read && pass->keeps_logs;
  if (reach->is_logged && 3 * region->size > runner->log_budget)
    runner->log_budget = 3 * region->size;
  worker_may_fill(runner->worker, region);
  // Only with the results of atomics may a second try store to other places.
  bool is_saved = pass->keeps_snapshots && (is_read || kernel_info(pass->version->kernel)->polls);
  return !is_saved || (reach->snapshot = find_snapshot(pass, region));
}

void reach_remember(Runner *runner, uint32_t number, uint64_t address) {
  const Reach *reach = &runner->reaches[number];
  Region *region = reach->region;
  uint64_t end = reach->prefix < region->size ? reach->prefix : region->size;
  uint64_t span = runner->code->errands.items[number].span;
  if (runner->frame.haunts && end && end >= span && end <= UINT32_MAX &&
      region->kind < REGION_SHARED && !reach->is_logged && !reach->is_deferred &&
      !runner->frame.aims[number].is_watched)
    *haunt_place(runner, number, address) =
        (Haunt){region->address, region->bytes, (uint32_t)(end - span + 1), number, region};
}

// False if the errand may not go to the region.
static bool prepare_reach(Runner *runner, const Errand *errand, Reach *reach) {
  const Step *step = errand->steps[0];
  RegionKind kind = reach->region->kind;
  if (kind == REGION_SHARED && runner->pass->verifies && !errand->is_hashed &&
      runner->code->covers[step->number] != IS_COVERED) {
    runner->pass->version->needs |= NEEDS_VERIFYING;
    if (!runner->is_verifying) return false;
  }
  if (step->op != OP_LOAD && kind != REGION_SHARED &&
      (kind == REGION_CONSTANT || kind == REGION_PARAMETERS ||
       !prepare_to_write(runner, reach, step)))
    return false;
  // No launch's end does this for the heap, whose pieces the interpreter may see freed.
  if (kind == REGION_HEAP && marks_prefix(reach->region) < reach->region->size)
    marks_extend_prefix(reach->region);
  for (uint32_t k = 0; kind < REGION_SHARED && k < errand->step_count; k++)
    launch_announce_reach(runner->pass->grid->launch, errand->steps[k]->number, reach->region);
  if (kind != REGION_SHARED || runner->is_verifying)
    reach->screens = screens_of(runner, errand, reach->region);
  return true;
}

bool reach_address(Runner *runner, uint32_t number, uint64_t address) {
  const Errand *errand = &runner->code->errands.items[number];
  Reach *reach = &runner->reaches[number];
  if (address - reach->region->address < reach->region->size) return true;
  if (reach->region->size && ++runner->region_changes == CHANGES_BEFORE_HAUNTS)
    runner->frame.haunts = alloc_zeroed(1 << HAUNT_BITS, sizeof(Haunt));
  reach_remember(runner, number, reach->found_at);
  const Haunt *haunt = haunt_find(runner, number, address);
  Reach fresh = {.region = haunt ? haunt->region : NULL,
                 .found_at = address,
                 .patience = errand->step_count - 1,
                 .trails = reach->trails,
                 .scratch = reach->scratch};
  if (!fresh.region) {
    fresh.region = find_region(runner, address);
    if (!fresh.region || address - fresh.region->address >= fresh.region->size ||
        !prepare_reach(runner, errand, &fresh))
      return false;
  }
  *reach = fresh;
  reach_aim(runner, number);
  return true;
}

void reach_aim(Runner *runner, uint32_t number) {
  const Errand *errand = &runner->code->errands.items[number];
  Reach *reach = &runner->reaches[number];
  const Region *region = reach->region;
  reach->prefix = marks_prefix(region);
  bool logs_itself = reach->is_logged && errand->can_log;
  bool needs_engine = reach->snapshot || reach->is_logged != logs_itself;
  bool has_trails = reach->has_trails && !needs_engine;
  bool keeps_trails = has_trails && errand->can_keep_trails;
  ByteRange free_range = needs_engine                      ? (ByteRange){0}
                         : reach->screens && !keeps_trails ? reach->known
                                                           : (ByteRange){0, region->size};
  // An object on the heap often ends in padding. Its loads stop short of that, and so stay free.
  uint64_t end =
      region->kind == REGION_HEAP && errand->steps[0]->op == OP_LOAD && reach->prefix < region->size
          ? reach->prefix
          : region->size;
  if (free_range.end > reach->prefix) free_range.end = reach->prefix;
  bool is_watched = keeps_trails || free_range.begin || free_range.end < end || !end;
  ByteRange range = errand->is_scattered ? (ByteRange){0, end} : free_range;
  range.begin = align_up(range.begin, (size_t)1 << errand->unit_bits);
  uint64_t limit = range.end < range.begin + errand->span
                       ? 0
                       : ((range.end - range.begin - errand->span) >> errand->unit_bits) + 1;
  uint64_t most = errand->is_scattered ? MOST_UNITS - 1 : 2 * MOST_UNITS >> errand->unit_bits;
  if (region->address % 16) limit = 0;
  runner->frame.aims[number] =
      (Aim){region->address + range.begin - errand->steps[0]->detail.access.window,
            limit < most ? limit : most,
            region->bytes + range.begin,
            has_trails ? reach->trails : NULL,
            is_watched,
            logs_itself};
}

void reach_forget_shared(Runner *runner) {
  for (size_t i = 0; i < runner->code->errands.count; i++) {
    if (runner->reaches[i].region->kind != REGION_SHARED) continue;
    runner->reaches[i].region = &runner->pass->grid->nowhere;
    runner->frame.aims[i].limit = 0;
  }
}

bool reach_overspends(Runner *runner) {
  uint64_t own = (uint64_t)(runner->frame.log_next - runner->log.bytes);
  if (own < LARGEST_LOG_BYTES && runner->logged_bytes + own < LEAST_LOG_BUDGET + runner->log_budget)
    return false;
  runner->pass->version->needs |= NEEDS_SNAPSHOTS;
  return true;
}

// Once asking page by page has cost as much as saving all, it does that, and need not ask again.
static void save_pages(Runner *runner, Reach *reach, ByteRange range) {
  reach->saved_bytes += COST_OF_ASKING + range.end - range.begin;
  bool saves_all = reach->saved_bytes > reach->region->size;
  snapshot_save(reach->snapshot, runner->pass->number,
                saves_all ? (ByteRange){0, reach->region->size} : range);
  if (!saves_all) return;
  reach->snapshot = NULL;
  reach_aim(runner, (uint32_t)(reach - runner->reaches));
}

static bool admit_bytes(Runner *runner, Reach *reach, const Sweep *sweep) {
  Region *region = sweep->region;
  bool has_gaps = marks_prefix(region) < region->size;
  if (reach->is_logged && reach_overspends(runner)) return false;
  for (uint64_t left = sweep->lanes; left && (has_gaps || reach->snapshot || reach->is_logged);) {
    ByteRange range = sweep_take(sweep, &left);
    uint64_t bytes = range.end - range.begin;
    if (reach->snapshot) save_pages(runner, reach, range);
    if (reach->is_logged) {
      undo_log_add(&runner->log, &runner->frame, region->bytes + range.begin, bytes);
      runner->logged_bytes += COST_OF_ASKING;
    }
    if (!has_gaps) continue;
    if (sweep->kind == ACCESS_STORE)
      marks_set_written(region, range.begin, bytes);
    else if (!marks_all_written(region, range.begin, bytes))
      return false;
  }
  return true;
}

static void ask_for_trails(Runner *runner, const Errand *errand, Reach *reach) {
  int i = __builtin_ctz(reach->screens);
  const Screen *only = runner->pass->grid->launch->observers[i]->screen;
  // A block that may run twice must not add to them twice.
  if (reach->screens != 1U << i || !only->trail || runner->pass->keeps_logs) return;
  for (uint32_t k = 0; k < errand->step_count; k++) {
    const Trail *trail = only->trail(runner->screens[i], errand->steps[k]->number);
    if (!trail) return;
    if (!reach->trails) reach->trails = alloc_zeroed(errand->step_count, sizeof(Trail));
    reach->trails[k] = *trail;
  }
  reach->has_trails = true;
}

// Finding out takes time by the byte, so after a long answer it waits longer.
static void ask_what_is_known(Runner *runner, Reach *reach, const Sweep *sweep) {
  enum { LEAST_PATIENCE = 64, BYTES_PER_SWEEP = 2048 };
  const Observer *const *observers = runner->pass->grid->launch->observers;
  uint32_t number = (uint32_t)(reach - runner->reaches);
  const Errand *errand = &runner->code->errands.items[number];
  uint64_t bytes = 0, offset = sweep_offset(sweep, first_lane(sweep->lanes));
  reach->known = (ByteRange){0, UINT64_MAX};
  for (unsigned screens = reach->screens; screens; screens &= screens - 1) {
    int i = __builtin_ctz(screens);
    for (uint32_t k = 0; k < errand->step_count; k++) {
      ByteRange own =
          observers[i]->screen->known(runner->screens[i], errand->steps[k]->number, offset);
      reach->known = range_intersection(reach->known, own);
      if (!range_is_empty(own)) bytes += own.end - own.begin;
    }
  }
  ask_for_trails(runner, errand, reach);
  reach->sweeps = 0;
  reach->patience = LEAST_PATIENCE * errand->step_count + bytes / BYTES_PER_SWEEP;
  reach_aim(runner, number);
}

static Screening screen(const Runner *runner, unsigned screens, const Sweep *sweep) {
  const Observer *const *observers = runner->pass->grid->launch->observers;
  Screening worst = SCREEN_PASSED;
  for (; screens; screens &= screens - 1) {
    int i = __builtin_ctz(screens);
    Screening verdict = observers[i]->screen->admit(runner->screens[i], sweep);
    if (verdict > worst) worst = verdict;
  }
  return worst;
}

// While the hash is in use, the verdict must hold for every block that has this one's.
static bool screen_shared(Runner *runner, const Reach *reach, const Sweep *sweep) {
  uint8_t cover = runner->is_exact ? 0 : runner->code->covers[sweep->site];
  if (cover == IS_COVERED) return true;
  Sweep as_store;
  if (cover) as_store = *sweep, as_store.kind = ACCESS_STORE;
  Screening verdict = screen(runner, reach->screens, cover ? &as_store : sweep);
  if (verdict != SCREEN_PASSED && !runner->is_exact)
    runner->pass->version->needs |= NEEDS_VERIFYING;
  return verdict != SCREEN_DOUBTS;
}

bool reach_admit(Runner *runner, Reach *reach, const Sweep *sweep) {
  if (reach->screens && sweep->region->kind == REGION_SHARED) {
    if (!screen_shared(runner, reach, sweep)) return false;
  } else if (reach->screens && !runner->is_repeating) {
    if (screen(runner, reach->screens, sweep) == SCREEN_DOUBTS) {
      runner->pass->is_hopeless = true;
      return false;
    }
    if (++reach->sweeps > reach->patience) ask_what_is_known(runner, reach, sweep);
  }
  return admit_bytes(runner, reach, sweep);
}
