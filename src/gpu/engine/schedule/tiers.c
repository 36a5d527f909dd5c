#include "gpu/engine/schedule/tiers.h"

#include "base/clock.h"
#include "gpu/engine/compile/run/pass.h"

enum { FIRST_SLICE_NS = 3000000, MOST_SETBACKS = 8 };

static bool has_work(const Grid *grid) { return !grid->stops && queue_length(&grid->queue); }

static bool write_off_is_due(const Grid *grid) {
  uint64_t last = using_blocks_last(&grid->using_blocks);
  if (grid->has_written_off || last == UINT64_MAX || grid->queue.first <= last) return false;
  VEC_FOR_EACH (block, &grid->queue.listed)
    if (*block <= last) return false;
  return true;
}

// One pass, which may close early. Returns whether memory was written off after it.
static bool interpret(Grid *grid, PassRunner *run_pass) {
  if (!grid->queue.closes_at_ns && write_off_is_possible(grid->launch))
    grid->queue.closes_at_ns = UINT64_MAX; // so that it begins with small batches
  if (has_work(grid)) run_pass(grid);
  queue_settle(&grid->queue);
  if (!write_off_is_due(grid)) return false;
  write_off_memory(grid->launch);
  return grid->has_written_off = true;
}

// Interprets for as long again as the kernel has had, and returns an estimate for what is left.
// Blocks that may wait for each other must all be within reach, so they run in one pass.
static uint64_t warm_up(Grid *grid, KernelVersion *version, PassRunner *run_pass) {
  BlockQueue *queue = &grid->queue;
  uint64_t began = clock_real_ns(), before = queue_length(queue), work = grid->work;
  if (!version->polls_in_loop && !version->options.is_metered)
    queue->closes_at_ns = began + FIRST_SLICE_NS + (began - grid->started_ns);
  interpret(grid, run_pass);
  uint64_t spent = clock_real_ns() - began, left = queue_length(queue);
  version->interpreted_ns += spent;
  version->interpreted_work += (double)(grid->work - work);
  return left < before ? spent / (before - left) * left : 0;
}

static void put_ahead(BlockQueue *queue, uint64_t block) {
  if (block < queue->first || block >= queue->end) return;
  if (!queue->has_run) queue->has_run = alloc_zeroed(queue->end, sizeof(bool));
  if (!queue->has_run[block]) VEC_PUSH(&queue->listed, block);
  queue->has_run[block] = true;
}

// The sampled blocks before this one are interpreted ahead of the pass, and the rest after it.
// Where blocks see each other's progress, as in filling a table, a sample at either end would
// mislead.
static uint64_t end_of_early_sample(const Grid *grid, const CompiledPass *pass) {
  if (!pass->has_sample) return 0;
  if (pass->is_screened) return grid->queue.end;
  return kernel_info(grid->launch->kernel)->polls && !pass->version->may_wait
             ? grid->block_count / 2
             : 0;
}

// Interprets the blocks that cannot follow the pass. False if they cannot go first either.
static bool interpret_ahead(Grid *grid, const CompiledPass *pass, PassRunner *run_pass) {
  BlockQueue *queue = &grid->queue;
  bool may_wait = pass->version->may_wait;
  for (uint64_t block = queue->first, early = end_of_early_sample(grid, pass); block < early;
       block++) {
    if (!block_is_sampled(grid->launch, block)) continue;
    if (may_wait) return false;
    put_ahead(queue, block);
  }
  if (may_wait) return true;
  VEC_FOR_EACH (block, &pass->version->troubled) put_ahead(queue, *block);
  uint64_t end = queue->end;
  queue->end = queue->first;
  while (has_work(grid)) interpret(grid, run_pass);
  queue->end = end;
  return true;
}

// Returns whether another compiled pass may follow. A screen remembers the blocks of a pass that
// fell, and would take them for others.
static bool run_compiled(Grid *grid, KernelVersion *version, PassRunner *run_pass,
                         bool *has_screened) {
  CompiledPass pass;
  pass_begin(&pass, grid, version);
  *has_screened |= pass.is_screened;
  if ((pass.has_sample || version->troubled.count) && !interpret_ahead(grid, &pass, run_pass))
    return false;
  if (!kernel_info(version->kernel)->polls) queue_share_out(&grid->queue, grid->worker_count);
  grid->compiled = &pass;
  if (has_work(grid)) run_pass(grid);
  grid->compiled = NULL;
  PassOutcome outcome = pass_end(&pass);
  if (outcome == PASS_DONE) version->setbacks = 0;
  if (outcome == PASS_FAILED) {
    version->rest = (1U << version->setbacks) - 1;
    version->setbacks += version->setbacks < MOST_SETBACKS;
  }
  return outcome == PASS_LEARNED && !pass.is_screened;
}

// A forecast must not take the compiler's time for the blocks'.
static bool prepare(Grid *grid, KernelVersion *version, uint64_t remaining_ns) {
  uint64_t began = clock_real_ns();
  bool is_ready = version_prepare(version, grid->launch, remaining_ns);
  uint64_t spent = clock_real_ns() - began;
  grid->started_ns += spent;
  grid->progress_due_ns += spent;
  return is_ready;
}

static bool all_are_sampled(const Grid *grid) {
  for (uint64_t block = 0; block < grid->block_count; block++)
    if (!block_is_sampled(grid->launch, block)) return false;
  return true;
}

static bool screen_ignores_shared(const Launch *launch) {
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Screen *screen = launch->observers[i]->screen;
    if (screen && screen->ignores_shared && screen->ignores_shared(launch->observers[i]->self))
      return true;
  }
  return false;
}

// Interprets what compiled code has failed at. Returns whether the cause is gone before the end: a
// finding that repeats in every block, of which the checks have then seen enough.
static bool outlast_finding(Grid *grid, PassRunner *run_pass, bool looks_soon) {
  if (looks_soon) grid->queue.closes_at_ns = clock_real_ns() + FIRST_SLICE_NS;
  return interpret(grid, run_pass) || (looks_soon && screen_ignores_shared(grid->launch));
}

void tiers_run(Grid *grid, PassRunner *run_pass) {
  KernelVersion *version = version_of(grid->launch);
  bool goes_on = version && !version->rest && !all_are_sampled(grid);
  if (version && version->rest) version->rest--;
  bool has_screened = false, has_looked = false;
  for (uint64_t remaining_ns = 0; has_work(grid);) {
    if (!goes_on) {
      bool may_resume =
          version && !has_screened && !version->polls_in_loop && !all_are_sampled(grid);
      goes_on = outlast_finding(grid, run_pass, may_resume && !has_looked) && may_resume;
      has_looked = true;
      if (goes_on) version->rest = version->setbacks = 0;
    } else if (prepare(grid, version, remaining_ns)) {
      goes_on = run_compiled(grid, version, run_pass, &has_screened);
    } else if ((goes_on = version->state != VERSION_IMPOSSIBLE)) {
      remaining_ns = warm_up(grid, version, run_pass);
    }
  }
  if (version && screen_ignores_shared(grid->launch)) version_forget_hashes(version);
}
