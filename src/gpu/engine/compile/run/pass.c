#include "gpu/engine/compile/run/pass.h"

#include <inttypes.h>
#include <sched.h>

#include "gpu/engine/compile/run/runner.h"
#include "gpu/engine/interpret/copies.h"
#include "gpu/engine/schedule/block.h"
#include "gpu/engine/schedule/engine_state.h"

enum {
  // A pass goes on until so many blocks were abandoned, and an eighth of all that it took.
  TOLERATED_BLOCKS = 16,
  // Running a block twice pays while at most a quarter of them have a new hash.
  TRIAL_HASHES = 64,
  PAUSE_EVERY = 16, // blocks
};

// ---- Shared memory ----
// Two blocks with one hash make the same accesses between the same barriers. So only the first is
// *verified*: run with marks and screens.

static bool hash_is_known(KernelVersion *version, uint64_t hash, bool adds) {
  hash |= 1;
  for (uint64_t place = hash >> 32;; place++) {
    _Atomic uint64_t *slot = &version->known_hashes[place % KNOWN_HASH_SLOTS];
    uint64_t found = atomic_load_explicit(slot, memory_order_relaxed);
    if (!found && adds && atomic_compare_exchange_strong(slot, &found, hash))
      version->known_count++;
    if (!found || found == hash) return found;
  }
}

static void set_verifying(Runner *runner, bool is_verifying) {
  bool changes = is_verifying != runner->is_verifying;
  if (!changes && !is_verifying) return;
  runner->is_verifying = is_verifying;
  for (size_t i = 0; i < COUNT_OF(runner->copies); i++) copies_forget(runner->copies[i]);
  runner->frame.hears_barriers = is_verifying || runner->pass->is_screened;
  for (size_t i = 0; i < runner->pass->version->kernel->graph.shared.count; i++) {
    Region *variable = &runner->shared[i];
    if (is_verifying) memset(variable->marks, MARK_UNTOUCHED, variable->size);
    atomic_store_explicit(&variable->written_prefix, is_verifying ? 0 : variable->size,
                          memory_order_relaxed);
  }
  if (changes) return reach_forget_shared(runner);
  for (uint32_t i = 0; i < runner->code->errands.count; i++)
    if (runner->reaches[i].region->kind == REGION_SHARED) reach_aim(runner, i);
}

static void learn_hash(Runner *runner) {
  KernelVersion *version = runner->pass->version;
  if (version->needs & NEEDS_VERIFYING) return;
  bool is_new = !hash_is_known(version, runner->frame.hash, true);
  runner->verified_blocks += is_new;
  if (version->known_count > KNOWN_HASH_SLOTS / 4 ||
      (runner->verified_blocks > TRIAL_HASHES && 4 * runner->verified_blocks > runner->all_blocks))
    version->needs |= NEEDS_VERIFYING;
}

// ---- Errands ----

static bool run_barrier(MachineFrame *frame, uint32_t errand) {
  (void)errand;
  Runner *runner = runner_of(frame);
  TELL_SCREENS(runner, block_barrier);
  for (size_t i = 0; runner->is_verifying && i < runner->pass->version->kernel->graph.shared.count;
       i++)
    if (marks_prefix(&runner->shared[i]) < runner->shared[i].size)
      marks_extend_prefix(&runner->shared[i]);
  return true;
}

static void charge_work(Runner *runner, SourceLoc where) {
  Grid *grid = runner->pass->grid;
  if (grid->launch->work_limit && (grid->work += runner->frame.work) >= grid->launch->work_limit)
    grid_fail(grid, LAUNCH_OUT_OF_WORK, where, runner->block, (Dim3){0});
  runner->frame.work = 0;
}

// Whether every worker's block is stuck. If not, this one may be waiting for another's.
static bool all_are_stuck(Runner *runner, bool is_stuck) {
  CompiledPass *pass = runner->pass;
  if (is_stuck != runner->is_stuck) pass->moving_workers += is_stuck ? -1 : 1;
  runner->is_stuck = is_stuck;
  if (is_stuck) sched_yield();
  return is_stuck && !pass->moving_workers;
}

// A loop that polls and changes nothing may be waiting for lanes that this code has set aside.
static bool run_pause(MachineFrame *frame, uint32_t errand) {
  Runner *runner = runner_of(frame);
  Grid *grid = runner->pass->grid;
  if (runner->pause) runner->pause(grid, NULL);
  SourceLoc where = runner->code->errands.items[errand].steps[0]->site.where;
  if (grid->launch->engine->activity == ENGINE_INTERRUPTED)
    grid_fail(grid, LAUNCH_INTERRUPTED, where, runner->block, (Dim3){0});
  charge_work(runner, where);
  bool is_stuck =
      runner->pass->version->polls_in_loop && runner->effects == runner->effects_at_pause;
  runner->effects_at_pause = runner->effects;
  return !all_are_stuck(runner, is_stuck) && !grid->stops &&
         !(runner->pass->has_fallen && grid->queue.is_closed);
}

// ---- Blocks ----

static BlockEnding attempt(Runner *runner, bool is_verifying) {
  set_verifying(runner, is_verifying);
  runner->is_exact = runner->pass->version->needs & NEEDS_VERIFYING;
  runner->logged_bytes += (uint64_t)(runner->frame.log_next - runner->log.bytes);
  runner->frame.log_next = runner->log.bytes;
  runner->frame.work = 0;
  runner->earlier_deferred = runner->deferred.count;
  runner->is_revocable = runner->pass->keeps_logs;
  runner->effects_at_pause = runner->effects++;
  if (runner->frame.hears_barriers) TELL_SCREENS(runner, begin_block);
  BlockEnding ending = runner->pass->version->run(&runner->frame, runner->presets, runner->storage);
  all_are_stuck(runner, false);
  if (ending == BLOCK_MISJUDGED) runner->pass->version->needs |= NEEDS_CAUTION;
  return ending;
}

static bool revoke(Runner *runner) {
  if (!runner->is_revocable) return false;
  undo_log_apply(&runner->log, &runner->frame, runner->code);
  runner->deferred.count = runner->earlier_deferred;
  return true;
}

// False if it was abandoned.
static bool run_block(Runner *runner) {
  KernelVersion *version = runner->pass->version;
  if (!runner->pass->verifies) return attempt(runner, false) == BLOCK_DONE;
  runner->all_blocks++;
  if (!(version->needs & (NEEDS_VERIFYING | NEEDS_LESSON)) && version->known_count) {
    BlockEnding ending = attempt(runner, false);
    if (ending == BLOCK_DONE && hash_is_known(version, runner->frame.hash, false)) return true;
    if (ending != BLOCK_DONE && !(version->needs & NEEDS_VERIFYING)) return false;
    if (!revoke(runner)) {
      version->needs |= NEEDS_LESSON;
      return false;
    }
    runner->is_repeating = ending == BLOCK_DONE;
  }
  bool is_done = attempt(runner, true) == BLOCK_DONE;
  runner->is_repeating = false;
  if (is_done) learn_hash(runner);
  return is_done;
}

static void abandon_block(Runner *runner, uint64_t block, BlockList *left) {
  CompiledPass *pass = runner->pass;
  BlockQueue *queue = &pass->grid->queue;
  bool fells = pass->is_screened || !revoke(runner);
  bool has_learned = pass->version->needs & ~pass->needs & ~(unsigned)NEEDS_VERIFYING;
  uint64_t abandoned = ++pass->abandoned_blocks;
  VEC_PUSH(left, block);
  if (has_learned || pass->is_hopeless || (fells && pass->version->polls_in_loop) ||
      (abandoned > TOLERATED_BLOCKS && 8 * abandoned > queue->taken))
    queue->is_closed = true;
  if (!fells) return;
  pass->has_fallen = true;
  pthread_mutex_lock(&pass->grid->lock);
  VEC_PUSH(&pass->troubled, block);
  pthread_mutex_unlock(&pass->grid->lock);
}

static void set_presets(Runner *runner, uint64_t block, bool is_first) {
  const Grid *grid = runner->pass->grid;
  bool is_next =
      !is_first && block == runner->block_index + 1 && runner->block.x + 1 < grid->launch->grid.x;
  runner->block_index = block;
  if (is_next)
    runner->block.x++;
  else
    runner->block = dim3_unflatten(grid->launch->grid, block);
  for (size_t i = 0; i < runner->code->presets.count; i++) {
    const Preset *preset = &runner->code->presets.items[i];
    if (is_next && preset->kind == PRESET_BLOCK_INDEX)
      runner->presets[i] += preset->bits == 0;
    else if (is_first || preset->kind == PRESET_BLOCK_INDEX ||
             preset->kind == PRESET_MULTIPROCESSOR)
      runner->presets[i] = block_preset(grid, *preset, block, runner->block);
  }
}

// ---- Workers ----

// Calls take the host's own stack, and only the interpreter knows when a card's would be full.
static uint32_t deepest_call(const Launch *launch) {
  enum { FOR_THE_HOST = 64 };
  uint64_t safe = resources_safe_depth(&launch->kernel->resources, launch->stack_bytes);
  return safe < FOR_THE_HOST ? (uint32_t)safe : FOR_THE_HOST;
}

static Runner *runner_create(CompiledPass *pass, Worker *worker, Pause *pause) {
  static ErrandRunner *const runners[ERRAND_KINDS] = {
      [ERRAND_FIT] = run_fit,       [ERRAND_ACCESS] = run_access,
      [ERRAND_WATCH] = run_watch,   [ERRAND_ATOMIC] = run_atomic,
      [ERRAND_MATH] = run_math,     [ERRAND_COLLECTIVE] = run_collective,
      [ERRAND_MATRIX] = run_matrix, [ERRAND_WARP_BARRIER] = run_warp_barrier,
      [ERRAND_COPY] = run_copy,     [ERRAND_BARRIER] = run_barrier,
      [ERRAND_PAUSE] = run_pause};
  const CompiledCode *code = &pass->version->code;
  const Launch *launch = pass->grid->launch;
  Runner *runner = alloc_aligned(sizeof *runner + code->errands.count * sizeof(Aim));
  runner->pass = pass;
  runner->worker = worker;
  runner->pause = pause;
  runner->code = code;
  runner->reaches = alloc_zeroed(code->errands.count, sizeof(Reach));
  for (size_t i = 0; i < code->errands.count; i++) runner->reaches[i].region = &pass->grid->nowhere;
  runner->shared = shared_variables_create(launch);
  runner->presets = alloc_zeroed(code->presets.count, sizeof(uint64_t));
  runner->storage = alloc_aligned(code->storage_bytes);
  if (launch->checked) spoil_stacks(runner->storage, code->all_stacks_bytes, code->stack_bytes);
  runner->multiply = tensor_product();
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->screen)
      runner->screens[i] = observer->screen->open(observer->self, worker->index);
  }
  memcpy((void *)runner->frame.runners, (const void *)runners, sizeof runners);
  runner->frame.hears_barriers = pass->is_screened;
  runner->frame.deepest_call = deepest_call(launch);
  return runner;
}

static void runner_destroy(Runner *runner) {
  for (size_t i = 0; i < runner->code->errands.count; i++) {
    free(runner->reaches[i].trails);
    free(runner->reaches[i].scratch);
  }
  free(runner->frame.haunts);
  shared_variables_destroy(runner->shared, runner->pass->grid->launch);
  for (size_t i = 0; i < COUNT_OF(runner->copies); i++) copies_free(runner->copies[i]);
  free(runner->reaches);
  free(runner->presets);
  free(runner->storage);
  VEC_FREE(&runner->deferred);
  free(runner->log.bytes);
  free(runner);
}

void pass_work(CompiledPass *pass, Worker *worker, Pause *pause) {
  Grid *grid = pass->grid;
  Runner *runner = runner_create(pass, worker, pause);
  BlockList left = {0};
  Batch batch = {.worker = worker->index};
  uint64_t finished = 0;
  pass->moving_workers++;
  for (uint64_t block, count = 0; !grid->stops && queue_take(&grid->queue, grid->launch,
                                                             grid->worker_count, &batch, &block);) {
    if (grid->queue.is_closed || (pass->has_sample && block_is_sampled(grid->launch, block))) {
      VEC_PUSH(&left, block);
      continue;
    }
    set_presets(runner, block, !count++);
    if (run_block(runner)) {
      finished++;
      worker_count_block(worker);
      charge_work(runner, kernel_info(grid->launch->kernel)->where);
      if (runner->deferred.count) atomics_flush(runner, false);
      if (runner->log.bytes && reach_overspends(runner)) grid->queue.is_closed = true;
    } else {
      abandon_block(runner, block, &left);
    }
    if (pause && (count < PAUSE_EVERY || count % PAUSE_EVERY == 0)) pause(grid, NULL);
    if (grid->launch->engine->activity == ENGINE_INTERRUPTED)
      grid_fail(grid, LAUNCH_INTERRUPTED, kernel_info(grid->launch->kernel)->where, runner->block,
                (Dim3){0});
  }
  atomics_flush(runner, true);
  pass->moving_workers--;
  runner_destroy(runner);
  pthread_mutex_lock(&grid->lock);
  VEC_FOR_EACH (block, &left) VEC_PUSH(&pass->left, *block);
  pass->finished_blocks += finished;
  pthread_mutex_unlock(&grid->lock);
  VEC_FREE(&left);
}

// ---- The pass ----

static bool wants_spanning_screen(const Launch *launch, const Step *step, const Region *region) {
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->screen && observer->screen->spans_blocks &&
        (!region || observer->wants_access(observer->self, step->number, region)))
      return true;
  }
  return false;
}

// A race takes a write, and one through a pointer that was loaded may go anywhere.
static bool is_screened(const Grid *grid, const Step *step) {
  const Roots *all = &grid->launch->kernel->roots;
  uint64_t roots = step->op == OP_LOAD ? 0 : roots_of_step(all, step), address;
  if (roots & UNKNOWN_ROOT) return wants_spanning_screen(grid->launch, step, NULL);
  for (; roots; roots &= roots - 1) {
    if (!launch_constant(&grid->constants, all->presets[__builtin_ctzll(roots)], &address))
      continue;
    const Region *region = memory_nearest(grid->launch->memory, address);
    if (region && wants_spanning_screen(grid->launch, step, region)) return true;
  }
  return false;
}

void pass_begin(CompiledPass *pass, Grid *grid, KernelVersion *version) {
  const Graph *graph = &version->kernel->graph;
  *pass = (CompiledPass){.grid = grid,
                         .version = version,
                         .earlier_work = grid->work,
                         .number = ++version->kernel->store->last_pass,
                         .needs = version->needs,
                         .verifies = grid->launch->checked &&
                                     (graph->shared.count > 1 || graph->uses_dynamic_shared),
                         .atomics = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
  VEC_FOR_EACH (errand, &version->code.errands)
    pass->is_screened = pass->is_screened || is_screened(grid, errand->steps[0]);
  pass->keeps_snapshots =
      pass->is_screened || version->has_global_atomics || pass->needs & NEEDS_SNAPSHOTS;
  pass->keeps_logs = !(pass->needs & NEEDS_SNAPSHOTS) &&
                     (!pass->is_screened || (pass->verifies && !(pass->needs & NEEDS_VERIFYING)));
  for (size_t i = 0; i < grid->launch->observer_count; i++)
    pass->has_sample |= observer_needs_interpreter(grid->launch->observers[i]);
}

static int by_index(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static void dump_pass(const CompiledPass *pass) {
  const Kernel *kernel = pass->version->kernel;
  if (dump_begin(kernel->store->dump, &kernel->graph, "passes"))
    fprintf(kernel->store->dump.to,
            "finished=%" PRIu64 " abandoned=%" PRIu64 " fell=%d screened=%d needs=%u\n",
            pass->finished_blocks, pass->abandoned_blocks, pass->has_fallen, pass->is_screened,
            pass->version->needs);
}

PassOutcome pass_end(CompiledPass *pass) {
  BlockQueue *queue = &pass->grid->queue;
  const Launch *launch = pass->grid->launch;
  for (size_t i = 0; pass->is_screened && i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->screen && observer->screen->settle && !observer->screen->settle(observer->self))
      queue->is_closed = true;
  }
  // The interpreter cannot take over from blocks that only the screen has seen.
  if (pass->is_screened && queue->is_closed) pass->has_fallen = true;
  dump_pass(pass);
  bool was_cut_short = queue->is_closed, has_learned = pass->version->needs != pass->needs;
  pass->version->needs &= ~(pass->needs & NEEDS_LESSON);
  if (pass->has_fallen) {
    VEC_FOR_EACH (snapshot, &pass->snapshots) snapshot_restore(*snapshot, pass->number);
    pass->grid->workers[0].finished_blocks -= pass->finished_blocks;
    pass->left.count = queue->taken = 0;
    if (!pass->grid->stops) pass->grid->work = pass->earlier_work;
    if (was_cut_short || 8 * pass->version->troubled.count > pass->grid->block_count)
      pass->version->troubled.count = 0;
    for (size_t i = 0; !was_cut_short && i < pass->troubled.count; i++)
      VEC_PUSH(&pass->version->troubled, pass->troubled.items[i]);
  }
  queue_settle(queue);
  VEC_FOR_EACH (block, &pass->left) VEC_PUSH(&queue->listed, *block);
  if (pass->left.count) qsort(queue->listed.items, queue->listed.count, sizeof(uint64_t), by_index);
  VEC_FREE(&pass->left);
  VEC_FREE(&pass->troubled);
  VEC_FREE(&pass->snapshots);
  if (was_cut_short && has_learned) return PASS_LEARNED;
  return was_cut_short || pass->has_fallen || pass->abandoned_blocks > pass->finished_blocks
             ? PASS_FAILED
             : PASS_DONE;
}
